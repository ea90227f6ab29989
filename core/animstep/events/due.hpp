// Which events a script's moves call for.
#pragma once

#include <animstep/events/script.hpp>

namespace animstep {

/// One firing that the moves call for.
struct Due {
    std::size_t signal = 0;
    Time position;  ///< time played, with laps unrolled
    std::int64_t lap = 0;
    bool returning = false;  ///< on a ping-pong's way back

    std::size_t move = 0;      ///< where it belongs
    std::size_t earliest = 0;  ///< where rounding may put it instead
    std::size_t latest = 0;
    bool optional = false;  ///< rounding may put it in a frame that the moves don't have

    std::size_t sweep = 0;  ///< counts seeks and changes of direction
    int direction = 1;

    bool interrupts = false;  ///< the end of a range whose clip was stopped or left
    bool overlapped = false;  ///< two clips play around then, so its place in the order says nothing
};

/// The right answer, worked out for each event from where it lies on the unrolled timeline. This shares no logic with
/// Playback, so that each checks the other. Without `slack`, no firing is optional. The moves are those of one
/// clip, in its own time: advances, seeks, and perhaps a stop at the end.
[[nodiscard]] std::vector<Due> due_events(const Timing& timing, std::span<const Signal> signals,
                                          std::span<const Move> moves, Reverse reverse, std::optional<Time> slack);

/// Where in its clip a firing is due, with no laps.
[[nodiscard]] Time time_in_clip(const Timing& timing, const Due& due);

/// "1.5 s (frame 15 of the clip)". A clip that is spelled out in a moves file has no frames.
[[nodiscard]] std::string describe_due(const Sequence& clip, const Due& due);

}  // namespace animstep
