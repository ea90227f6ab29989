// Samples one time after another, as a game does.
#pragma once

#include <animstep/sequence/pose.hpp>
#include <animstep/sequence/sampler.hpp>

namespace animstep {

/// Gives the same bits as its sampler, which outlives it. With only one time, SIMD runs across the channels instead,
/// whose current pairs of keys are kept side by side until the time leaves them.
class PoseCursor {
public:
    explicit PoseCursor(const Sampler& sampler);

    void seek(Time time);

    /// The lanes from one of the sampler's rows on.
    [[nodiscard]] const float* lanes_from(std::size_t row) const { return &lanes_[row]; }

    /// Sets the positions, rotations and scales that tracks drive. Returns how many such tracks have a live entity.
    std::size_t move_entities(Pose& pose) const;

    /// The tracks that play and are no position, rotation or scale.
    [[nodiscard]] std::span<const std::size_t> other_tracks() const { return other_tracks_; }

private:
    /// Slots of one or four lanes, each between two keys.
    struct Pairs {
        std::vector<const float*> keys;  // for each slot, its first row in the channel
        std::vector<std::size_t> strides;
        std::vector<std::uint32_t> rows;  // for each slot and lane, where its result goes
        Batch from;
        Batch to;
        Batch fractions;
        Batch results;
    };
    struct Range {
        std::size_t first = 0;
        std::size_t end = 0;
    };
    /// Neighbouring feeds with the same timing.
    struct Group {
        const Track* timing = nullptr;
        Range feeds;
        Range lines;
        Range turns;
        std::size_t key = 0;
        bool loaded = false;  // the slots hold the keys at `key`
    };
    struct Mover {
        EntityId entity = no_entity;
        std::uint32_t tracks = 0;
        std::array<bool, 3> parts{};
    };

    void add_feeds();
    void add_movers();
    void seek_group(Group& group, Time time);
    void load_shaped(const Group& group, double progress);

    const Sampler* sampler_;
    std::vector<float> lanes_;  // by row, and a last one for results that a constant track overrides
    Pairs lines_;
    Pairs turns_;
    std::vector<Group> groups_;
    std::vector<Mover> movers_;
    std::vector<std::size_t> other_tracks_;
    std::vector<float> shaped_;
};

}  // namespace animstep
