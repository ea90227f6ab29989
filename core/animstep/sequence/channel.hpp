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
