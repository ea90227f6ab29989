#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/sort_uniquely.hpp>
#include <animstep/base/text.hpp>
#include <animstep/game/variable_step.hpp>

namespace animstep {
namespace {

/// The limits that people type: the highest first, and then games that skip a long frame or put a usual one for it.
std::vector<DeltaLimit> limits_under(Time longest) {
    std::vector<Time> round;
    for (const std::int64_t fps : {60, 50, 45, 40, 30, 25, 24, 20, 15, 12, 10, 8, 6, 5, 4, 3, 2, 1})
        round.push_back(frame_time({fps}, 1));
    for (const std::int64_t length : {150, 300, 2000, 5000}) round.push_back(milliseconds(length));
    round.push_back(frame_time({60}, 8));  // Godot's
    std::vector<Time> caps = round;
    for (std::int64_t length = 10; length < 100; ++length) caps.push_back(milliseconds(length));
    sort_uniquely(caps);
    std::vector<DeltaLimit> limits;
    for (auto cap = caps.rbegin(); cap != caps.rend(); ++cap) limits.push_back({*cap, *cap});
    for (const Time over : round) {
        for (const Time to : {Time{}, frame_time({60}, 1), milliseconds(16), usual_slowest_frame}) {
            if (over >= usual_slowest_frame && to < over) limits.push_back({over, to});
        }
    }
    std::erase_if(limits, [&](const DeltaLimit& limit) { return limit.over >= longest; });
    return limits;
}

GameFault slow_motion(const Session& session, std::size_t frame, const DeltaLimit& limit, Time slowest) {
    GameFault fault = fault_in(
        session, frame, checks::time_drift,
        fmt::format("it counts a frame of over {} ms as {} ms, so it runs slow below {} fps, as it does {}; {} fps has "
                    "to keep pace, so raise the limit, or split a long frame into several steps",
                    trimmed_decimals(limit.over.milliseconds(), 1), trimmed_decimals(limit.to.milliseconds(), 1),
                    trimmed_decimals(1 / limit.over.seconds(), 1), under_timing(session),
                    trimmed_decimals(1 / slowest.seconds(), 1)));
    fault.may_follow = true;  // a value that counts frames can look like this
    return fault;
}

GameFault dependent_values(const Session& session, const Session& reference, const Departures& departures) {
    GameFault fault = fault_in(session, departures.first_frame, checks::frame_dependent, "");
    fault.timings.insert(fault.timings.begin(), reference.name);
    fault.finding.time = departures.all[0].time;
    fault.remedy = "scale each change by the frame's time, and damping by a power of it, or move it into a fixed step";
    for (const Departure& each : departures.all) {
        const std::string share =
            each.share > 0 && each.share < 100
                ? fmt::format(" ({}% of its range)", trimmed_decimals(each.share * 100, each.share < 0.1 ? 1 : 0))
                : "";
        fault.values.push_back(
            {std::string(each.name),
             each.values,
             {session.name, reference.name},
             fmt::format("{}: {} {} and {} {}, after {} s{}", each.name, each.values[0], under_timing(session),
                         each.values[1], under_timing(reference), trimmed_decimals(each.time.seconds(), 2), share)});
    }
    return fault;
}

/// The values at fault, under the limit that puts the fewest of them there, so that a cap doesn't incriminate the rest.
Departures fewest_departures(const ValueCurves& curves, const Session& session, const ValueScales& scales,
                             std::span<const DeltaLimit> limits, std::size_t first_off) {
    const auto is_long = [](const GameFrame& frame) { return !is_within(frame.delta, usual_slowest_frame); };
    const auto first_long =
        static_cast<std::size_t>(std::ranges::find_if(session.frames, is_long) - session.frames.begin());
    // Trying each limit on a long session would take too long, and its start shows the fault already.
    if (!limits.empty() && first_long > 2000 && first_off < first_long)
        return curves.departures_of(session, scales, {}, first_long);
    const auto badness = [&](const DeltaLimit& limit) {
        const Departures found = curves.departures_of(session, scales, limit, std::max(first_long, first_off) + 300);
        return std::pair(found.all.size(), found.strain);
    };
    DeltaLimit likeliest;
    auto least = badness(likeliest);
    for (const DeltaLimit& limit : limits) {
        const auto own = badness(limit);
        if (own < least) std::tie(least, likeliest) = std::pair(own, limit);
    }
    return curves.departures_of(session, scales, likeliest, session.frames.size());
}

/// Caps that are near the game's own fit too, within the tolerance, so the closest is taken.
std::optional<DeltaLimit> fitting_limit(const ValueCurves& curves, const Session& session, const ValueScales& scales,
                                        std::span<const DeltaLimit> limits) {
    std::optional<DeltaLimit> best;
    double least_strain = 0;
    for (const DeltaLimit& limit : limits) {
        const Departures found = curves.departures_of(session, scales, limit, {});
        const bool fits = found.all.empty() && found.compared > 0;
        if (best && (!fits || found.strain >= least_strain)) break;
        if (fits) std::tie(best, least_strain) = std::pair(limit, found.strain);
    }
    return best;
}

}  // namespace

CurvesJudged judge_variable_step(const ValueCurves& curves, const Session& session, const GameDemands& demands) {
    const ValueScales scales = curves.scales_for(session);
    const Departures plain = curves.departures_of(session, scales, {}, {});
    if (plain.all.empty()) return {{{}, plain.compared}};

    const Session& reference = curves.session();
    Time longest;
    for (const Session* each : {&session, &reference}) {
        for (const GameFrame& frame : std::span(each->frames).first(comparable_frames(*each, demands)))
            longest = std::max(longest, frame.delta);
    }
    const Time slowest = demands.slowest_frame().value_or(usual_slowest_frame);
    const Time usual = reference.frames[reference.frames.size() / 2].delta;
    std::vector<DeltaLimit> allowed;
    std::vector<DeltaLimit> too_low;
    for (const DeltaLimit& limit : limits_under(longest)) {
        if (!demands.min_fps && limit.over >= slowest - slowest / 50)
            allowed.push_back(limit);
        else if (limit.over > usual + usual / 4)
            too_low.push_back(limit);  // a cap on every frame would explain any count of frames
    }
    if (const auto limit = fitting_limit(curves, session, scales, allowed))
        return {{{}, curves.departures_of(session, scales, *limit, {}).compared}, limit};
    if (const auto limit = fitting_limit(curves, session, scales, too_low))
        return {{slow_motion(session, plain.first_frame, *limit, slowest), plain.compared}, limit};
    const Departures departures = fewest_departures(curves, session, scales, allowed, plain.first_frame);
    if (departures.all.empty()) return {{{}, departures.compared}};
    return {{dependent_values(session, reference, departures), departures.compared}};
}

}  // namespace animstep
