// The scripts that `check` makes up when it is given no frames.
#pragma once

#include <animstep/events/script.hpp>

namespace animstep {

/// The slowest frames that a clip is tried at if it states no `min_fps`.
inline constexpr Rate usual_min_fps{20};

/// To the end, or twice round a loop, so that a seam and what follows it are both seen.
[[nodiscard]] Time length_to_check(const Timing& timing);

/// 60 fps, or `min_fps` if that is faster; then `min_fps` and the other common rates above it.
[[nodiscard]] std::vector<Rate> common_rates(const std::optional<Rate>& min_fps);

/// Steady frames, of which the first is shorter by `phase`.
[[nodiscard]] Script steady_script(const std::shared_ptr<const Sequence>& clip, Rate rate, Time phase,
                                   const std::optional<ClockSpec>& clock);

/// Frames that end exactly on each event, and on each seam, for as long.
[[nodiscard]] Script on_event_script(const std::shared_ptr<const Sequence>& clip);

/// The times within a lap at which playback passes an event, a seam or a turn, rising.
[[nodiscard]] std::vector<Time> landmarks(const Sequence& clip);

}  // namespace animstep
