// What a user asks of a game.
#pragma once

#include <algorithm>
#include <animstep/game/state_values.hpp>

namespace animstep {

struct GameDemands {
    std::optional<Rate> min_fps;  ///< the slowest frames at which it must keep its pace and its state
    std::vector<StateTolerance> tolerances;

    [[nodiscard]] std::optional<Time> slowest_frame() const {
        return min_fps ? std::optional(frame_time(*min_fps, 1)) : std::nullopt;
    }

    /// The frame, or if it is slower a hair under the slowest: a cap that is just high enough loses steps to the least
    /// excess.
    [[nodiscard]] Time shortened(Time frame) const {
        const std::optional<Time> slowest = slowest_frame();
        return slowest ? std::min(frame, nanoseconds((*slowest - *slowest / 1000).nanoseconds())) : frame;
    }
};

/// Whether a frame is at most that long, but for the rounding of clocks and of printed times.
[[nodiscard]] inline bool is_within(Time frame, Time longest) { return frame <= longest + longest / 500; }

/// How many of the session's first frames have states that another session's can be held against: those before a press,
/// or before a frame that is slower than the user cares about.
[[nodiscard]] inline std::size_t comparable_frames(const Session& session, const GameDemands& demands) {
    const std::size_t end = session.presses.empty() ? session.frames.size() : session.presses[0].frame;
    const std::optional<Time> slowest = demands.slowest_frame();
    std::size_t count = 0;
    while (count < end && (!slowest || is_within(session.frames[count].delta, *slowest))) ++count;
    return count;
}

}  // namespace animstep
