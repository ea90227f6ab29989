// Whether a loop keeps time: its cap on steps, its pace and its alpha.
#pragma once

#include <animstep/game/demands.hpp>
#include <animstep/game/fault.hpp>

namespace animstep {

/// What all the sessions show of the loop's limit.
struct Capacity {
    std::int64_t most_steps = 0;  ///< that it ran in any frame
    Time longest;                 ///< of the frames that it was given

    void add(const Session& session);

    /// The longest frame, in steps, of which no loop with this cap needs to drop any.
    [[nodiscard]] double easy_steps() const;

    /// Whether any frame was long enough to show that there is no cap.
    [[nodiscard]] bool saw_stall(Rate hz) const;
};

/// How a frame is to be judged.
struct Ease {
    bool easy = false;  ///< the loop has to keep up with it, and has had time to get over the last that was longer
    double spread = 0;  ///< in steps: how far the frames just before differ from it, which a loop may smooth over
};

/// The longest frame on which the loop has to keep its pace: the user's. Without that it is one step, or up to six for
/// a loop that has run more than that in a frame, and so has no cap to plead.
[[nodiscard]] Time longest_paced(const Capacity& capacity, Rate hz, const GameDemands& demands);

[[nodiscard]] std::vector<Ease> ease_of(const Session& session, Time longest);

/// How far, in steps, a frame's drawn time may be from its own length before anyone would call it uneven.
[[nodiscard]] inline double evenness_slack(double steps, const Ease& ease) { return 0.1 + 0.15 * steps + ease.spread; }

/// Counts the frames that are off, and remembers the first.
struct Unevenness {
    std::size_t judged = 0;
    std::size_t off = 0;
    std::size_t first = 0;

    void add(std::size_t frame, bool is_off);

    /// A few odd frames are how some right loops correct themselves.
    [[nodiscard]] bool is_frequent() const { return off >= 3 && off * 10 >= judged; }
    [[nodiscard]] GameFault fault(const Session& session, const Check& check, const std::string& example,
                                  std::string_view remedy) const;
};

/// Adds `unbounded-steps`, `backlog`, `time-drift` and `alpha`.
void judge_timekeeping(const Session& session, const Capacity& capacity, std::span<const Ease> ease,
                       std::vector<GameFault>& faults);

}  // namespace animstep
