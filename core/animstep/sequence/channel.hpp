// One blended track, laid out for the kernels.
#pragma once

#include <animstep/sequence/kernels.hpp>
#include <animstep/sequence/track.hpp>

namespace animstep {

/// Where a batch of times falls among a track's keys. Tracks with the same timing share one.
class KeyPlaces {
public:
    /// A time in a shaped stretch, which the kernels leave to scalar code.
    struct Shaped {
        std::size_t column = 0;
        std::size_t key = 0;
        double progress = 0;
    };

    void find(const Track& track, std::span<const Time> times);

    [[nodiscard]] kernels::Places places() const { return {key_.data(), fraction_.data(), count_}; }
    [[nodiscard]] std::span<const Shaped> shaped() const { return shaped_; }

private:
    std::vector<std::int32_t> key_;
    std::vector<float> fraction_;
    std::vector<Shaped> shaped_;
    std::size_t count_ = 0;
};

/// Where a position, rotation, scale or transform track starts among an entity's ten lanes.
[[nodiscard]] constexpr std::size_t first_lane(TrackKind kind) {
    return kind == TrackKind::rotation ? rotation_lane : kind == TrackKind::scale ? scale_lane : position_lane;
}

/// Where a track keeps its quaternion, if it has one.
[[nodiscard]] std::optional<std::size_t> quaternion_lane(const Track& track);

/// The latest key at or before `time`, or the first. Playing forwards, that is `hint` or just after it.
[[nodiscard]] inline std::size_t seek_key(std::span<const Time> keys, Time time, std::size_t hint) {
    if (time >= keys[hint]) {
        for (std::size_t key = hint; key < hint + 3; ++key) {
            if (key + 1 == keys.size() || time < keys[key + 1]) return key;
        }
    }
    std::size_t key = 0;
    for (std::size_t span = keys.size(); span > 1; span -= span / 2) {
        key += keys[key + span / 2] <= time ? span / 2 : 0;  // branch-free, because random times mispredict
    }
    return key;
}

/// Writes one column of `out`: the value that far along the shaped stretch after `key`.
void sample_shaped(const Track& track, std::size_t key, double progress, Rows out);

/// The key at which a stretch can be cut in two with its shape kept.
struct SplitKey {
    std::vector<float> value;
    std::vector<float> slope;  ///< a second, in a cubic; otherwise 0
};

/// For a time in the hold, line or cubic after `key`.
[[nodiscard]] SplitKey split_stretch(const Track& track, std::size_t key, Time time);

/// Whether one KeyPlaces serves both tracks.
[[nodiscard]] bool same_timing(const Track& a, const Track& b);

/// A blended track, laid out for the kernels. The track has keys, and outlives the channel.
class Channel {
public:
    explicit Channel(const Track& track);

    [[nodiscard]] const Track& track() const { return *track_; }
    [[nodiscard]] bool constant() const { return constant_; }

    /// The track's lanes, but four for any rotation.
    [[nodiscard]] std::size_t rows() const { return rows_; }

    /// A row for each lane and a column for each key, with rotations as unit quaternions.
    [[nodiscard]] ConstRows keys() const { return {keys_.data(), stride_}; }

    /// A constant channel ignores `places`.
    void sample(const KeyPlaces& places, std::size_t count, Rows out) const;

private:
    const Track* track_;
    bool constant_;
    std::size_t rows_;
    std::size_t stride_;
    std::vector<float> keys_;
};

/// The track's values at `times`, one time after another, with rotations as unit quaternions.
[[nodiscard]] std::vector<float> sample_track(const Track& track, std::span<const Time> times);

}  // namespace animstep
