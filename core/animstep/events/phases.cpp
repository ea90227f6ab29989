#include <algorithm>
#include <animstep/events/phases.hpp>
#include <animstep/events/script.hpp>
#include <animstep/sequence/playback.hpp>
#include <animstep/sequence/player.hpp>
#include <animstep/sequence/pose.hpp>
#include <animstep/sequence/timeline.hpp>
#include <animstep/sequence/validate.hpp>

namespace animstep {

namespace {

/// Wall times drift this little from exact frame times.
constexpr Time phase_rounding = nanoseconds(2000);

/// Up to here a boundary is clearly before an event, even for an engine that rounds.
constexpr Time phase_margin = nanoseconds(500'000);

struct Mark {
    Time due;
    Time fires;         // under a clock, on the first step after that
    bool first = true;  // of the rule's two events
};

/// Each firing of the rule's events, over two laps.
std::vector<Mark> marks_of(const Sequence& clip, const Rule& rule, std::span<const Fired> fired,
                           std::span<const Signal> signals, const std::optional<ClockSpec>& clock) {
    std::array names{signal_name(clip, rule.events[0]), signal_name(clip, rule.events.back())};
    if (rule.kind == RuleKind::seen) names = {rule.events[0] + ".begin", rule.events[0] + ".end"};
    std::vector<Mark> marks;
    for (const Fired& each : fired) {
        const std::string& name = signals[each.signal].name;
        if (name != names[0] && name != names[1]) continue;
        const Time fires =
            clock && clock->fixed()
                ? frame_time(clock->hz, std::max<std::int64_t>(frame_at(clock->hz, each.position - one_tick) + 1, 1))
                : each.position;
        marks.push_back({each.position, fires, name == names[0]});
    }
    return marks;
}

/// Just before the first of the two closest firings, so that one frame holds both.
std::optional<Time> boundary_for_gap(const Rule& rule, std::span<const Mark> marks, Time frame) {
    const bool one_event = rule.events[0] == rule.events.back() && rule.kind == RuleKind::apart;
    const bool one_way = rule.kind == RuleKind::seen || rule.events.back().ends_with(".end");
    std::optional<Time> boundary;
    Time most_spare = phase_rounding;
    for (std::size_t i = 1; i < marks.size(); ++i) {
        const Time spare = frame - (marks[i].fires - marks[i - 1].fires);
        const bool is_pair = one_event || (marks[i - 1].first != marks[i].first && (marks[i - 1].first || !one_way));
        if (!is_pair || spare <= most_spare) continue;
        most_spare = spare;
        boundary = marks[i - 1].fires - std::min(spare / 2, phase_margin);
    }
    return boundary;
}

std::optional<Time> boundary_for_late(const Rule& rule, std::span<const Mark> marks, Time frame) {
    const auto worst = std::ranges::max_element(
        marks, {}, [](const Mark& mark) { return mark.due == Time{} ? -one_tick : mark.fires - mark.due; });
    if (worst == marks.end()) return {};
    const Time spare = worst->fires - worst->due + frame - rule.time;
    return spare > phase_rounding ? std::optional(worst->fires - std::min(spare / 4, phase_margin)) : std::nullopt;
}

/// The first moment within a frame after a firing at which the rule's entity is hidden or cut away from.
std::optional<Time> boundary_for_during(const Sequence& clip, const Rule& rule, std::span<const Mark> marks,
                                        Time frame) {
    std::set<Time> changes{Time{}};
    for (const Track& track : clip.tracks) {
        if (track.kind != TrackKind::visible && track.kind != TrackKind::parent && track.kind != TrackKind::camera)
            continue;
        for (const Time time : track.times)
            changes.insert(
                {time, clip.timing.loop == Loop::pingpong ? lap_length(clip.timing) - time + one_tick : time});
    }
    const Time lap = std::max(lap_length(clip.timing), one_tick);
    changes.insert(lap);
    Poser poser(clip);
    for (const Mark& mark : marks) {
        const Time start = lap * floor_div(mark.due, lap);
        for (auto change = changes.upper_bound(mark.due - start);
             change != changes.end() && start + *change < mark.fires + frame; ++change) {
            const Pose& pose = poser.at(clip_time(clip.timing, start + *change));
            if (rule.kind == RuleKind::while_camera ? pose.camera != rule.entity : !is_shown(pose, rule.entity))
                return start + *change;
        }
    }
    return {};
}

}  // namespace

std::vector<Time> worst_boundaries(const Sequence& clip, Time frame, const std::optional<ClockSpec>& clock) {
    if (clip.rules.empty()) return {};
    Playback playback(clip);
    const std::span<const Fired> fired = playback.advance(length_to_check(clip.timing));
    std::set<Time> boundaries;
    for (const Rule& rule : clip.rules) {
        if (rule.kind == RuleKind::count || rule.kind == RuleKind::order ||
            (rule.kind == RuleKind::apart && rule.by == Gap::time))
            continue;
        const std::vector<Mark> marks = marks_of(clip, rule, fired, playback.signals(), clock);
        const auto boundary = rule.kind == RuleKind::late ? boundary_for_late(rule, marks, frame)
                              : rule.kind == RuleKind::apart || rule.kind == RuleKind::seen
                                  ? boundary_for_gap(rule, marks, frame)
                                  : boundary_for_during(clip, rule, marks, frame);
        if (boundary) boundaries.insert(*boundary);
    }
    return {boundaries.begin(), boundaries.end()};
}

}  // namespace animstep
