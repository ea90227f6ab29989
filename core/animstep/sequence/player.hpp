// Puts a scene in the state for a time.
#pragma once

#include <animstep/sequence/batch.hpp>
#include <animstep/sequence/pose.hpp>
#include <animstep/sequence/signal.hpp>

namespace animstep {

class PoseCursor;
class Sampler;

/// Puts a scene in the state that a sequence gives it at a time. Laps and open ranges belong to Playback.
class SequencePlayer {
public:
    /// Both outlive the player. The scene has a state for each of the sequence's entities; start from rest_pose.
    SequencePlayer(const Sequence& sequence, Pose& scene);

    /// Shares a sampler, which is the costly part to set up.
    SequencePlayer(std::shared_ptr<const Sampler> sampler, Pose& scene);

    SequencePlayer(SequencePlayer&& other) noexcept;
    SequencePlayer& operator=(SequencePlayer&& other) noexcept;
    ~SequencePlayer();

    /// Records all that tracks drive, and returns how many entities that is. Until `restore`, more calls change
    /// nothing.
    std::size_t begin();

    /// Puts back what `begin` recorded, but for entities that have gone.
    void restore();

    /// Depends on `time` alone, clamped to the duration. Returns how many tracks it applied, and reports no signals.
    std::size_t apply(Time time);

    /// Also reports the signals crossed on the way from `previous`. A move backwards crosses none.
    std::size_t apply(Time time, Time previous, Crossing rule = Crossing::to_inclusive);

    [[nodiscard]] Time time() const { return time_; }
    [[nodiscard]] EntityId camera() const { return scene_->camera; }
    [[nodiscard]] std::span<const Signal> signals() const { return std::span(all_signals_).subspan(first_, crossed_); }

    /// True between `begin` and `restore`.
    [[nodiscard]] bool active() const { return active_; }

private:
    void apply_track(std::size_t index);

    const Sequence* sequence_;
    Pose* scene_;
    std::shared_ptr<const Sampler> sampler_;
    std::unique_ptr<PoseCursor> cursor_;
    std::vector<Signal> all_signals_;
    std::size_t first_ = 0;
    std::size_t crossed_ = 0;
    Time time_;
    bool active_ = false;
    std::map<EntityId, EntityState> recorded_;
    std::map<std::string, std::optional<Value>> recorded_values_;  // nothing for one that the scene didn't have
    EntityId recorded_camera_ = no_entity;
    int recorded_fade_ = 0;
};

/// A player with a scene of its own, for when only the poses are wanted.
class Poser {
public:
    explicit Poser(const Sequence& sequence);
    explicit Poser(const std::shared_ptr<const Sampler>& sampler);

    /// Good until the next call.
    [[nodiscard]] const Pose& at(Time time) {
        player_.apply(time);
        return *pose_;
    }

private:
    std::unique_ptr<Pose> pose_;  // on the heap, so that a Poser can move
    SequencePlayer player_;
};

}  // namespace animstep
