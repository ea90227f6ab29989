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

    /// The lanes of the weights or the value that start at one of the sampler's rows.
    [[nodiscard]] const float* lanes_from(std::size_t row) const { return places_[row].first; }

    /// Sets the positions, rotations and scales that tracks drive. Returns how many such tracks have a live entity.
    std::size_t move_entities(Pose& pose) const;

    /// The tracks that play and are no position, rotation or scale.
    [[nodiscard]] std::span<const std::size_t> other_tracks() const { return other_tracks_; }

private:
    /// Where a row's value is, and how far on the next row's is.
    struct Place {
        const float* first = nullptr;
        std::size_t stride = 1;
    };
    /// Lanes of a track that are blended alike. They are read from the track, in which a key's lanes lie together.
    struct Run {
        const float* values = nullptr;
        std::uint32_t per_key = 0;
        std::uint32_t lanes = 0;  // of a rotation, 1 if it is in degrees
        std::size_t slot = 0;
    };
    /// Slots of one or four lanes, each between two keys.
    struct Pairs {
        std::vector<Run> runs;
        std::size_t slots = 0;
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
        Range line_runs;
        Range lines;
        Range turns;
        std::size_t key = 0;
        bool loaded = false;  // the slots hold the keys at `key`
    };
    struct Mover {
        EntityId entity = no_entity;
        std::uint32_t tracks = 0;
        std::array<Place, 3> parts{};  // null for one that no track drives
    };

    void add_feeds();
    void find_places();
    void add_movers();
    void load_key(const Group& group, std::size_t key, Rows lines, Rows turns) const;
    void seek_group(Group& group, Time time);
    void load_shaped(const Group& group, double progress);

    const Sampler* sampler_;
    std::vector<float> stills_;  // by row
    std::vector<Place> places_;
    Pairs lines_;
    Pairs turns_;
    std::vector<Group> groups_;
    std::vector<Mover> movers_;
    std::vector<std::size_t> other_tracks_;
    std::vector<float> shaped_;
};

}  // namespace animstep
