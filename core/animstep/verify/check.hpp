#pragma once

#include <animstep/base/borrowed.hpp>
#include <animstep/verify/judge.hpp>
#include <functional>

namespace animstep {

/// Fills in each session's log, as an engine plays it.
using Player = std::function<void(std::span<Session>)>;

struct CheckOptions {
    Crossing crossing = Crossing::to_inclusive;
    Reverse reverse = Reverse::silent;
    std::optional<ClockSpec> clock;     ///< without one, playback advances by each frame's own delta
    Player player;                      ///< without one, the crossing rule plays
    bool logged = false;                ///< the sessions hold their logs already
    Time slack = nanoseconds(100'000);  ///< how far a real engine's rounding may move an event
};

struct FiredEvent {
    std::string name;
    Time time;    ///< the event's own, in its clip
    Time played;  ///< the same with laps unrolled
    std::int64_t frame = 0;
    Time wall;
    std::string clip;
};

/// One session, played and judged.
struct Verdict {
    std::vector<FiredEvent> fired;
    std::vector<Finding> findings;
    std::vector<std::string> not_checked;

    void add(Verdict other);
};

/// Plays the sessions, in one go if a player does it, and judges each one's events and its clip's rules.
[[nodiscard]] std::vector<Verdict> check_sessions(std::vector<Session> sessions, const CheckOptions& options);

/// Plays the common frame rates, and frames that land on each event. A fault is reported for the first that shows it.
/// `fired` is from 60 fps.
[[nodiscard]] Verdict check_common_rates(const std::shared_ptr<const Sequence>& scene, const CheckOptions& options);

/// Content and events of each scene of a clip, under a trace's deltas or else at the common rates.
[[nodiscard]] Verdict check_clip(const Sequence& clip, const std::optional<std::span<const Time>>& deltas,
                                 const CheckOptions& options);

}  // namespace animstep
