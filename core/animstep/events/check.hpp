// Plays a clip's events, and judges what fired.
#pragma once

#include <animstep/base/borrowed.hpp>
#include <animstep/base/verdict.hpp>
#include <animstep/events/judge.hpp>
#include <functional>

namespace animstep {

/// Gives a log for each script, as an engine plays it or played it earlier.
using Player = std::function<std::vector<Log>(std::span<const Script>)>;

struct CheckOptions {
    Crossing crossing = Crossing::to_inclusive;
    Reverse reverse = Reverse::silent;
    std::optional<ClockSpec> clock;     ///< without one, playback advances by each frame's own delta
    Player player;                      ///< without one, the crossing rule plays
    bool logged = false;                ///< the player repeats a recording, which can stop at any moment
    Time slack = nanoseconds(100'000);  ///< how far a real engine's rounding may move an event
    std::optional<Rate> min_fps;        ///< in place of the clip's own
    bool searching = false;             ///< lists nothing as fired, and judges rules at the clip's own speed only
};

[[nodiscard]] inline std::optional<Rate> min_fps_of(const Sequence& clip, const CheckOptions& options) {
    return options.min_fps ? options.min_fps : clip.min_fps;
}

/// Which of speed, play and stop the player takes. A real one is asked, with a load of this clip.
[[nodiscard]] std::set<Move::Op> supported_moves(const std::shared_ptr<const Sequence>& clip,
                                                 const CheckOptions& options);

struct FiredEvent {
    std::string name;
    Time time;    ///< the event's own, in its clip
    Time played;  ///< the same with laps unrolled
    std::int64_t frame = 0;
    Time wall;
    std::string clip;
};

/// One script, played and judged.
struct EventVerdict : Verdict {
    std::vector<FiredEvent> fired;

    void add(EventVerdict other);
};

/// Makes the options judge these logs, one for each script, in place of playing.
void use_recording(std::vector<Log> logs, CheckOptions& options);

/// Plays the scripts, in one go if a player does it, and judges each one's events and its clip's rules.
[[nodiscard]] std::vector<EventVerdict> check_scripts(std::vector<Script> scripts, const CheckOptions& options);

/// Plays the common frame rates, and frames that land on each event. A fault is reported for the first that shows it.
/// `fired` is from the first of common_rates.
[[nodiscard]] EventVerdict check_common_rates(const std::shared_ptr<const Sequence>& scene,
                                              const CheckOptions& options);

/// A user's own scripts, and the content of `clip` if there is one. What no script reaches is listed as not checked.
[[nodiscard]] EventVerdict check_moves(std::vector<Script> scripts, const Sequence* clip, const CheckOptions& options);

/// Content and events of each scene of a clip, under a trace's deltas or else at the common rates.
[[nodiscard]] EventVerdict check_clip(const Sequence& clip, const std::optional<std::span<const Time>>& deltas,
                                      const CheckOptions& options);

}  // namespace animstep
