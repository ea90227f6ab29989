// From tracks with any curves to tracks that only hold and blend linearly.
#pragma once

#include <animstep/sequence/sequence.hpp>

namespace animstep {

/// Keys at `frames`, but holds and teleports keep their own times. A constant track becomes one key.
[[nodiscard]] Track resample(const Track& track, std::span<const Time> frames);

/// The track's own keys up to `end`, and more inside each shaped stretch until no lane is off by more than `tolerance`.
/// With `float_times`, added keys stay far enough apart for float32 to tell them apart.
[[nodiscard]] Track linearise(const Track& track, Time end, double tolerance, Rate rate, bool float_times = false);

/// Negates quaternions so that each is on the same side as the one before. Other tracks are left alone.
void keep_to_one_hemisphere(Track& track);

/// Whether two linear channels have the same keys, but for a quaternion's sign and length, or are the same constant.
[[nodiscard]] bool has_same_keys(const Track& a, const Track& b);

/// Whether each lane of each key is within `tolerance` of that lane of `value`.
[[nodiscard]] bool stays_near(const Track& track, std::span<const float> value, double tolerance);

/// Drops the keys that only continue a hold, which changes nothing. The track has no tangents.
[[nodiscard]] Track without_repeated_holds(Track track);

/// Just these keys, given as rising indices. The track has no tangents.
[[nodiscard]] Track select_keys(const Track& track, std::span<const std::size_t> keys);

}  // namespace animstep
