#include <algorithm>
#include <animstep/events/phases.hpp>
#include <animstep/events/rates.hpp>
#include <animstep/events/rule_names.hpp>
#include <animstep/sequence/player.hpp>
#include <animstep/sequence/pose.hpp>
#include <animstep/sequence/timeline.hpp>
#include <cmath>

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

void add_gap_windows(const Rule& rule, std::span<const Mark> marks, std::vector<Window>& windows) {
    const bool one_event = rule.events[0] == rule.events.back() && rule.kind == RuleKind::apart;
    const bool one_way = rule.kind == RuleKind::seen || rule.events.back().ends_with(".end");
    std::optional<Window> tightest;
    for (std::size_t i = 1; i < marks.size(); ++i) {
        const Mark& earlier = marks[i - 1];
        if (!one_event && (earlier.first == marks[i].first || (one_way && !earlier.first))) continue;
        // The first frame holds time 0 as well as all its own length.
        const Time length = marks[i].fires - earlier.fires - (earlier.fires == Time{} ? one_tick : Time{});
        if (!tightest || length < tightest->length)
            tightest = {&rule, earlier.fires, length, rule.by == Gap::time ? rule.time : Time{}};
    }
    if (tightest) windows.push_back(*tightest);
}

void add_late_window(const Rule& rule, std::span<const Mark> marks, std::vector<Window>& windows) {
    const auto worst = std::ranges::max_element(marks, {}, [](const Mark& mark) { return mark.fires - mark.due; });
    if (worst != marks.end()) windows.push_back({&rule, worst->fires, rule.time - (worst->fires - worst->due)});
}

/// From a firing to the first moment at which the rule's entity is hidden or cut away from.
class Exposure {
public:
    explicit Exposure(const Sequence& clip)
        : clip_(&clip), lap_(std::max(lap_length(clip.timing), one_tick)), changes_{Time{}}, poser_(clip) {
        for (const Time time : scene_changes(clip)) {
            changes_.insert(time);
            if (clip.timing.loop == Loop::pingpong) changes_.insert(lap_ - time + one_tick);
        }
    }

    void add_window(const Rule& rule, std::span<const Mark> marks, std::vector<Window>& windows) {
        const std::vector<Time>& hidden = hidden_times(rule);
        std::optional<Window> tightest;
        for (const Mark& mark : hidden.empty() ? std::span<const Mark>() : marks) {
            const Time start = clip_->timing.loop == Loop::once ? Time{} : lap_ * floor_div(mark.due, lap_);
            const auto next = std::ranges::upper_bound(hidden, mark.due - start);
            if (next == hidden.end() && clip_->timing.loop == Loop::once) continue;
            const Time hides = start + (next == hidden.end() ? lap_ + hidden[0] : *next);
            if (hides > end_of(clip_->timing).value_or(hides)) continue;
            const Time length = hides - mark.due - (mark.due == Time{} ? one_tick : Time{});
            if (!tightest || length < tightest->length) tightest = {&rule, mark.due, length};
        }
        if (tightest) windows.push_back(*tightest);
    }

private:
    /// The changes within a lap after which the entity is out of sight.
    const std::vector<Time>& hidden_times(const Rule& rule) {
        const auto [found, is_new] = hidden_.try_emplace({rule.kind, rule.entity});
        for (auto change = changes_.begin(); is_new && change != changes_.end() && *change <= lap_; ++change) {
            const Pose& pose = poser_.at(clip_time(clip_->timing, *change));
            if (rule.kind == RuleKind::while_camera ? pose.camera != rule.entity : !is_shown(pose, rule.entity))
                found->second.push_back(*change);
        }
        return found->second;
    }

    const Sequence* clip_;
    Time lap_;
    std::set<Time> changes_;
    Poser poser_;
    std::map<std::pair<RuleKind, EntityId>, std::vector<Time>> hidden_;
};

/// A rate of `slowest` or more at which some phase puts too few frames between the window's ends.
std::optional<Rate> rate_that_shortens(const Window& window, Rate slowest) {
    const Time frame = frame_time(slowest, 1);
    const std::int64_t whole = floor_div(window.length, frame);
    if (frame * whole + phase_rounding < window.apart) return slowest;
    // Frames between these two lengths fit as often, and fall short. If none do, no shorter ones do either.
    const double shortest = window.length.seconds() / static_cast<double>(whole + 1);
    const double longest = window.apart.seconds() / static_cast<double>(std::max<std::int64_t>(whole, 1));
    if (longest <= shortest || longest < 1e-3) return {};
    return Rate{std::llround(2000 / (shortest + longest)), 1000};
}

std::optional<Strain> strain_of(const Window& window, Rate rate) {
    const Time frame = frame_time(rate, 1);
    const Time closes = window.opens + window.length;
    if (window.rule->kind >= RuleKind::while_visible) {
        if (window.length >= frame) return {};
        const Time hides = closes + (window.opens == Time{} ? one_tick : Time{});
        return Strain{rate, hides, hides, hides};
    }
    const std::int64_t between = window.apart > Time{} ? floor_div(window.length, frame) : 0;
    const Time spare = std::min(frame * (between + 1) - window.length, frame);
    if (spare <= phase_rounding) return {};
    const Time margin = std::min(spare / 4, phase_margin);
    // Nothing ends before time 0, so there the first frame has to be a whole one.
    if (window.opens == Time{}) return Strain{rate, {}, {}, closes};
    return Strain{rate, window.opens - spare + margin, window.opens - margin, std::max(closes, window.opens)};
}

Time into_frame(Time time, Time frame) { return time - frame * floor_div(time, frame); }

}  // namespace

std::vector<Window> rule_windows(const Sequence& clip, const std::optional<ClockSpec>& clock) {
    if (clip.rules.empty()) return {};
    const std::optional<Rate> steps = clock && clock->fixed() ? std::optional(clock->hz) : std::nullopt;
    Playback playback(clip);
    const std::span<const Fired> fired = playback.advance(length_to_check(clip.timing));
    FiringIndex index;
    for (const Fired& each : fired) index.add(playback.signals()[each.signal].name);
    const RuleNames rule_names(clip);
    std::optional<Exposure> exposure;
    std::vector<Window> windows;
    for (const Rule& rule : clip.rules) {
        const bool is_gap = rule.kind == RuleKind::apart || rule.kind == RuleKind::seen;
        const bool is_during = rule.kind >= RuleKind::while_visible;
        // Fixed steps fall where they do at any frame rate.
        if (rule.kind <= RuleKind::order || (steps && (is_during || (is_gap && rule.by == Gap::step)))) continue;
        const std::vector<std::string> names = rule_names.of(rule);
        std::vector<Mark> marks;
        for (const std::size_t i : index.find(names)) {
            const Time due = fired[i].position;
            const Time fires =
                steps ? frame_time(*steps, std::max<std::int64_t>(frame_at(*steps, due - one_tick) + 1, 1)) : due;
            marks.push_back({due, fires, playback.signals()[fired[i].signal].name == names[0]});
        }
        if (is_gap && (rule.by != Gap::time || rule.time > Time{})) add_gap_windows(rule, marks, windows);
        if (rule.kind == RuleKind::late) add_late_window(rule, marks, windows);
        if (is_during) (exposure ? *exposure : exposure.emplace(clip)).add_window(rule, marks, windows);
    }
    return windows;
}

Time longest_safe_frame(const Window& window) {
    if (window.apart == Time{}) return window.length;
    const Time spare = window.length - window.apart;
    if (spare <= Time{}) return {};
    // A gap that holds k whole frames can be seen as just k of them, which falls short only while k * spare < apart.
    return window.length / (floor_div(window.apart - one_tick, spare) + 1);
}

std::vector<Strain> strains_of(std::span<const Window> windows, Rate slowest, bool wall_gaps) {
    std::vector<Strain> strains;
    for (const Window& window : windows) {
        const std::optional<Rate> rate = window.apart == Time{} ? slowest
                                         : wall_gaps            ? rate_that_shortens(window, slowest)
                                                                : std::nullopt;
        if (const auto strain = rate ? strain_of(window, *rate) : std::nullopt) strains.push_back(*strain);
    }
    return strains;
}

std::vector<Script> phase_scripts(const std::shared_ptr<const Sequence>& clip, std::vector<Strain> strains,
                                  const std::optional<ClockSpec>& clock) {
    // Taken by their latest phase, each new one meets as many of the rest as any could.
    std::ranges::stable_sort(strains, {},
                             [](const Strain& each) { return into_frame(each.latest, frame_time(each.rate, 1)); });
    std::map<Time, std::set<Time>> chosen;  // by the frame's length
    std::vector<Script> scripts;
    for (const Strain& strain : strains) {
        const Time frame = frame_time(strain.rate, 1);
        std::set<Time>& ends = chosen[frame];
        const Time latest = into_frame(strain.latest, frame);
        if (!ends.empty() && latest - *ends.rbegin() <= strain.latest - strain.earliest) continue;
        ends.insert(latest);
        // Counted from the frame's own number, because a frame's length is rounded.
        const Time next = frame_time(strain.rate, frame_at(strain.rate, strain.latest - one_tick) + 1);
        scripts.push_back(steady_script(clip, strain.rate, next - strain.latest, clock));
    }
    return scripts;
}

}  // namespace animstep
