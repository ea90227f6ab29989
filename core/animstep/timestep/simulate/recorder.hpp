// Turns what a simulation drew back into a sequence.
#pragma once

#include <animstep/timestep/simulate/stage.hpp>
#include <tuple>

namespace animstep {

/// Writes down what a simulation drew, as a sequence that holds each frame from its wall time to the next.
/// A chain's scenes become one scene, in which each entity is visible only during its own.
class Recorder {
public:
    explicit Recorder(const Sequence& played);

    void add(const Frame& frame, const Picture& picture);

    [[nodiscard]] Sequence finish();

private:
    Track& track_for(TrackKind kind, EntityId target, const std::string& name, std::size_t lanes);
    void hold(TrackKind kind, EntityId target, std::span<const float> value, const std::string& name = {});
    void hold_entity(TrackKind kind, EntityId target, EntityId value);
    void add_entity(EntityId entity, const EntityState& state, EntityId offset);
    void count_key();

    Sequence drawn_;
    std::vector<EntityId> offsets_;  // of each scene's entities, and one past the last
    std::map<std::tuple<EntityId, TrackKind, std::string, std::size_t>, Track> tracks_;
    std::size_t scene_ = 0;
    Time now_;
    std::optional<Time> steady_delta_;  // while every frame has had the same one
    std::size_t keys_ = 0;
};

}  // namespace animstep
