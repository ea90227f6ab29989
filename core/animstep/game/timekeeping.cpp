#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/game/timekeeping.hpp>
#include <cmath>

namespace animstep {

namespace {

/// A loop may spend this long making up for a frame that it couldn't keep up with.
constexpr Time settling_time = milliseconds(500);
constexpr std::size_t frames_smoothed = 10;

constexpr double alpha_rounding = 1e-4;
constexpr double drift_share = 0.005;  // five times what a 59.94 Hz display does to a loop that snaps to 60
constexpr double drift_steps = 2.5;    // a step may come a frame early or late, at both ends of a stretch

std::optional<GameFault> find_unbounded(const Session& session, const Capacity& capacity) {
    // Only the longest stall is asked about, since a cap may be as high as its owner likes.
    const auto stall = std::ranges::find(session.frames, capacity.longest, &GameFrame::delta);
    if (stall == session.frames.end() || !capacity.saw_stall(session.hz) ||
        static_cast<double>(stall->steps) < session.steps_in(stall->delta) * 0.95 - 2)
        return {};
    return fault_in(
        session, stall - session.frames.begin(), checks::unbounded_steps,
        fmt::format("a stall of {} was answered with all its {} in one frame, so on a machine that can't keep "
                    "up each frame gets longer than the last; cap the steps or the delta, and drop the rest",
                    describe(stall->delta), counted(stall->steps, "step")));
}

/// A loop may make up a few steps after a long frame. It is a backlog if that gains a second of play, or outlasts the
/// time for settling.
std::optional<GameFault> find_backlog(const Session& session, std::span<const Ease> ease) {
    const std::vector<GameFrame>& frames = session.frames;
    Time elapsed;
    for (std::size_t cut = 0, counted_to = 0; cut < frames.size(); ++cut) {
        for (; counted_to < cut; ++counted_to) elapsed += frames[counted_to].delta;
        // A loop that is ahead of the wall already has nothing to make up, and only runs fast.
        if (static_cast<double>(frames[cut].total_steps - frames[cut].steps) > session.steps_in(elapsed) + drift_steps)
            return {};
        const double owed = session.steps_in(frames[cut].delta) - static_cast<double>(frames[cut].steps);
        if (owed < 2 * drift_steps) continue;
        double gained = 0;
        double gained_late = 0;
        Time wall;
        std::optional<std::size_t> proof;
        std::size_t end = cut + 1;
        for (; end < frames.size(); ++end) {
            const double gain = static_cast<double>(frames[end].steps) - session.steps_in(frames[end].delta);
            if (gain <= -1 || (ease[end].easy && gained_late + gain < 0) || gained + gain > owed + drift_steps) break;
            gained += gain;
            wall += frames[end].delta;
            gained_late += wall > settling_time ? gain : 0;
            const bool races = gained > std::max(session.hz.hz(), 4 * drift_steps) ||
                               (gained_late > 2 * drift_steps && gained > 0.1 * session.steps_in(wall));
            if (!proof && races) proof = end;
        }
        if (proof) {
            return fault_in(
                session, *proof, checks::backlog,
                fmt::format(
                    "{} lasts {} and runs {}, and the frames after it race through {} more of play than they last; "
                    "drop the time that the cap leaves over",
                    describe_frame(session, cut), describe(frames[cut].delta), counted(frames[cut].steps, "step"),
                    describe(seconds(std::min(gained / session.hz.hz(), 1e6)))));
        }
        cut = end - 1;
    }
    return {};
}

std::string drift_remedy(const Session& session, const Capacity& capacity, std::size_t frame, bool slow) {
    const bool is_capped = slow && session.steps_in(session.frames[frame].delta) > capacity.easy_steps();
    return is_capped ? fmt::format("it runs at most {} a frame, so raise its cap", counted(capacity.most_steps, "step"))
                     : "carry what is left of each frame to the next, and round neither the delta nor the step";
}

/// Over each stretch of easy frames, a minute at a time so that the good hours don't make up for the bad.
std::optional<GameFault> find_drift(const Session& session, const Capacity& capacity, std::span<const Ease> ease) {
    constexpr double most_steps_in_stretch = 3600;
    for (std::size_t first = 0, end = 0; first < ease.size(); first = std::max(end, first + 1)) {
        Time wall;
        std::int64_t steps = 0;
        double spread = 0;
        std::optional<std::size_t> proof;
        for (end = first; end < ease.size() && ease[end].easy && session.steps_in(wall) < most_steps_in_stretch;
             ++end) {
            wall += session.frames[end].delta;
            steps += session.frames[end].steps;
            spread = std::max(spread, ease[end].spread);
            const double due = session.steps_in(wall);
            if (!proof && std::abs(static_cast<double>(steps) - due) > drift_share * due + drift_steps + 2 * spread)
                proof = end;
        }
        if (!proof) continue;
        const double due = session.steps_in(wall);
        const bool slow = static_cast<double>(steps) < due;
        GameFault fault =
            fault_in(session, *proof, checks::time_drift,
                     fmt::format("it runs {} from {} on: {} in {}, where {} Hz makes {}; {}", slow ? "slow" : "fast",
                                 describe_frame(session, first), counted(steps, "step"), describe(wall),
                                 trimmed_decimals(session.hz.hz(), 3), trimmed_decimals(due, 1),
                                 drift_remedy(session, capacity, *proof, slow)));
        fault.may_follow = !slow && first > 0;  // from a backlog
        return fault;
    }
    return {};
}

std::optional<GameFault> find_bad_alpha(const Session& session, std::span<const Ease> ease) {
    const auto advance = [&](std::size_t i) {
        const GameFrame& frame = session.frames[i];
        return static_cast<double>(frame.steps) + frame.alpha.value_or(0) - session.frames[i - 1].alpha.value_or(0);
    };
    Unevenness unevenness;
    for (std::size_t i = 0; i < ease.size(); ++i) {
        const GameFrame& frame = session.frames[i];
        if (!frame.alpha) continue;
        if (*frame.alpha < -alpha_rounding || *frame.alpha > 1 + alpha_rounding) {
            GameFault fault = fault_in(
                session, i, checks::alpha,
                fmt::format("alpha is {:.4g} in {}; it is the time left after stepping and after any cap, over "
                            "the step, and so from 0 to 1",
                            *frame.alpha, describe_frame(session, i)));
            fault.may_follow = !ease[i].easy;  // from a backlog
            return fault;
        }
        if (i == 0 || !ease[i].easy || !session.frames[i - 1].alpha) continue;
        const double due = session.steps_in(frame.delta);
        unevenness.add(i, std::abs(advance(i) - due) > evenness_slack(due, ease[i]));
    }
    if (!unevenness.is_frequent()) return {};
    const std::size_t i = unevenness.first;
    return unevenness.fault(session, checks::alpha,
                            fmt::format("alpha goes from {:.2f} to {:.2f} with {}, which makes {:.2f} steps",
                                        session.frames[i - 1].alpha.value_or(0), session.frames[i].alpha.value_or(0),
                                        counted(session.frames[i].steps, "step"), advance(i)),
                            "alpha is the time left after stepping, over the step");
}

}  // namespace

void Capacity::add(const Session& session) {
    for (const GameFrame& frame : session.frames) {
        most_steps = std::max(most_steps, frame.steps);
        longest = std::max(longest, frame.delta);
    }
}

/// Up to a step may be in the bank already.
double Capacity::easy_steps() const {
    return most_steps < 2 ? 1.0 : std::max(static_cast<double>(most_steps - 1), 1.05);
}

bool Capacity::saw_stall(Rate hz) const { return longest >= milliseconds(1500) && longest.seconds() * hz.hz() >= 30; }

Time longest_paced(const Capacity& capacity, Rate hz, const GameDemands& demands) {
    return demands.slowest_frame().value_or(seconds(std::min(capacity.easy_steps(), 6.0) / hz.hz()));
}

std::vector<Ease> ease_of(const Session& session, Time longest) {
    std::vector<Ease> ease(session.frames.size());
    Time unsettled;
    for (std::size_t i = 0; i < ease.size(); ++i) {
        const Time delta = session.frames[i].delta;
        ease[i].easy = is_within(delta, longest) && unsettled <= Time{};
        unsettled = is_within(delta, longest) ? unsettled - delta : settling_time;
        // A loop that smooths starts out expecting frames of one step.
        Time spread = i == 0 ? abs(delta - frame_time(session.hz, 1)) : Time{};
        for (std::size_t j = i - std::min(i, frames_smoothed); j < i; ++j)
            spread = std::max(spread, abs(session.frames[j].delta - delta));
        ease[i].spread = session.steps_in(spread);
    }
    return ease;
}

void Unevenness::add(std::size_t frame, bool is_off) {
    ++judged;
    if (is_off && ++off == 1) first = frame;
}

GameFault Unevenness::fault(const Session& session, const Check& check, const std::string& example,
                            std::string_view remedy) const {
    GameFault fault =
        fault_in(session, first, check,
                 fmt::format("in {}, {}, where the frame lasts {:.2f}; {} of {} are off like this; {}",
                             describe_frame(session, first), example, session.steps_in(session.frames[first].delta),
                             off, counted(judged, "frame"), remedy));
    fault.shown_by = pacing_of(session);
    fault.may_follow = true;
    return fault;
}

void judge_timekeeping(const Session& session, const Capacity& capacity, std::span<const Ease> ease,
                       std::vector<GameFault>& faults) {
    const std::optional<GameFault> backlog = find_backlog(session, ease);
    for (std::optional<GameFault> fault :
         {find_unbounded(session, capacity), backlog ? backlog : find_drift(session, capacity, ease),
          find_bad_alpha(session, ease)}) {
        if (fault) faults.push_back(std::move(*fault));
    }
}

}  // namespace animstep
