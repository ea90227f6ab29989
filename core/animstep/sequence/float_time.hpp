// Times as float32 seconds, which is how glTF stores them, and the rates that formats don't state.
#pragma once

#include <animstep/base/time.hpp>
#include <optional>
#include <span>
#include <vector>

namespace animstep {

/// How far float32 rounding may have moved a time: two units in the last place, and at least a nanosecond.
[[nodiscard]] Time float_slack(Time time);

/// Keys within rounding of a frame go on it, as long as that keeps them rising. `times` rise.
[[nodiscard]] std::vector<Time> from_float_times(std::span<const float> times, Rate rate);

/// The nearest float for a time on a frame, since reading puts it back there. Otherwise never a later one, so that a
/// stepped key isn't late.
[[nodiscard]] float to_float_time(Time time, Rate rate);

/// The same for rising times, which go on rising however close they were.
[[nodiscard]] std::vector<float> to_float_times(std::span<const Time> times, Rate rate);

/// The rate on whose frames the keys lie; 30 if none fits. `times` rise, and may repeat.
[[nodiscard]] Rate infer_rate(std::span<const float> times);

/// The rate meant by a frame length that was printed to `decimals` places: 0.0083333 is 120.
[[nodiscard]] Rate rate_from_frame_length(double length, int decimals);

}  // namespace animstep
