// From a clip's node to what its keys do: which events fire, and what each switch ends up as.
#include <algorithm>
#include <animstep/machine/tree/player.hpp>
#include <cmath>
#include <utility>

namespace animstep::machines {

TreePlayer::NodeClock TreePlayer::run_clip(const TreeNode& node, NodeRun& own, Step step) {
    if (node.use == none) return {.length = 1, .loops = true};  // it wasn't read
    const MachineClip& clip = *tree_->uses[node.use].clip;
    const TreeOptions& options = node.saved->tree;
    const CustomTimeline timeline = options.timeline.value_or(CustomTimeline{clip.length, 0, false, clip.loop});
    const double length =
        static_cast<float>(std::max(timeline.length, 0.0));  // as the engine has it, which decides at a seam
    const bool loops = timeline.loop != Loop::once;
    const bool hurries = step.restarts() && options.advances_on_start;

    const double before = step.seeks ? step.time : own.counted;
    const double after = step.seeks && !hurries ? before : before + step.delta;
    const double reached = loops ? after : std::clamp(after, 0.0, length);
    NodeClock clock{length, time_in_lap(after, length, timeline.loop), step.delta, loops};
    bool returns = false;
    if (timeline.loop == Loop::pingpong && length > 0) {
        const double turns = std::floor(after / length) - std::floor(before / length);
        returns = oddities_.loses_whole_laps ? (before >= length) != (turns != 0)
                                             : time_in_lap(after, 2 * length, Loop::loop) >= length;
    }
    own.counted = returns ? 2 * length - clock.position : clock.position;
    clock.ends_lap = step.time + (oddities_.breaks_loops_early ? step.delta : 0) >= length - same_time;
    if (!loops) {
        const double overshoot = after - reached;
        const bool doubles = oddities_.doubles_near_the_end && std::abs(overshoot) > same_time;
        clock.delta = own.clock.position >= length - same_time ? 0 : step.delta + (doubles ? overshoot : -overshoot);
    }

    const double scale = timeline.stretches && length > 0 ? clip.length / length : 1;
    const auto in_clip = [&](double time) {
        const double forwards = (time + timeline.offset) * scale;
        return options.backwards ? clip.length - forwards : forwards;
    };
    const bool is_first = step.seeks || (!oddities_.loses_first_keys && !own.has_fired && before == 0);
    own.has_fired = true;
    ClipPlay play{node.use, std::move(step), {in_clip(before), in_clip(reached), is_first}, timeline.loop};
    const double forwards =
        time_in_lap((clock.position + timeline.offset) * scale, options.timeline ? clip.length : length, timeline.loop);
    play.step.time = options.backwards ? clip.length - forwards : forwards;
    play.step.delta = clock.delta * scale * (options.backwards != returns ? -1 : 1);
    plays_.push_back(std::move(play));
    return clock;
}

/// The engine looks back from where the clip is by the frame's length, where it could go on from where it was.
void TreePlayer::for_each_key(const ClipPlay& play, std::span<const double> times,
                              const std::function<void(std::size_t)>& use) const {
    const double length = tree_->uses[play.use].clip->length;
    const Step& step = play.step;
    Stretch stretch = play.unwrapped;
    if (step.by_script) {
        const auto next = std::ranges::upper_bound(times, step.time + same_time);
        if (next != times.begin()) use(static_cast<std::size_t>(next - times.begin()) - 1);
        return;
    }
    if (step.seeks && oddities_.loses_first_keys) {
        const double start = time_in_lap(stretch.from, length,
                                         play.loop == Loop::loop && stretch.from == length ? Loop::once : play.loop);
        for_each_crossing(times, length, Loop::once, {start, start, true}, use);
        if (stretch.to != stretch.from) for_each_crossing(times, length, Loop::once, {step.time, step.time, true}, use);
        return;
    }
    if (play.loop == Loop::once && !step.seeks && oddities_.doubles_near_the_end) {
        stretch = {std::clamp(step.time - step.delta, 0.0, length), step.time};
    } else if (play.loop == Loop::loop && oddities_.loses_whole_laps && length > 0) {
        const double back = step.time - step.delta;
        stretch = {
            back < 0 || back > length + same_time ? time_in_lap(back, static_cast<float>(length), Loop::loop) : back,
            step.time};
        const bool wraps = (stretch.to - stretch.from) * step.delta < 0;
        const double seam = step.delta > 0 ? length : 0;
        if (wraps) {
            for_each_crossing(times, length, Loop::once, {stretch.from, seam}, use);
            stretch = {length - seam, stretch.to, true};
        }
        return for_each_crossing(times, length, Loop::once, stretch, use);
    } else if (play.loop == Loop::pingpong && oddities_.loses_turning_keys) {
        const double from = time_in_lap(step.time - step.delta, length, Loop::pingpong);
        const double to = std::clamp(step.time, 2 * same_time, std::max(length - 2 * same_time, 2 * same_time));
        // A frame with a turn in it has only what lies between its two ends.
        if ((to - from) * step.delta > 0) for_each_crossing(times, length, Loop::once, {from, to}, use);
        return;
    }
    for_each_crossing(times, length, play.loop, stretch, use);
}

/// 0 if it is too faint to act. `total` is the weight of all the clips that have the track.
double TreePlayer::weight_of(const ClipPlay& play, const std::string& path, double total) const {
    double weight = play.step.weights[tree_->group_of(path)];
    const double least = oddities_.loses_faintest_frame ? faintest * (1 - 1e-9) : 1e-12;
    if (!tree_->mixer.deterministic) weight = std::abs(total) < least ? 0 : weight / total;
    return std::abs(weight) < least ? 0 : weight;
}

void TreePlayer::fire_events() {
    const auto total_of = [&](const std::string& path) {
        double total = 0;
        for (const ClipPlay& play : tree_->mixer.deterministic ? std::span<ClipPlay>() : plays_) {
            const std::vector<ClipEvent>& events = tree_->uses[play.use].clip->events;
            if (std::ranges::find(events, path, &ClipEvent::path) != events.end())
                total += play.step.weights[tree_->group_of(path)];
        }
        return total;
    };
    std::vector<double> times;
    for (const ClipPlay& play : plays_) {
        double weight = 0;
        for (const double each : play.step.weights) weight = std::max(weight, std::abs(each));
        if (weight == 0) continue;
        frame_->playing.push_back({play.use, play.step.visit, weight, play.step.time});
        const std::vector<ClipEvent>& events = tree_->uses[play.use].clip->events;
        for (std::size_t first = 0; first < events.size(); first += times.size()) {
            const std::string& path = events[first].path;
            times.clear();
            for (std::size_t i = first;
                 i < events.size() && events[i].path == path && (i == first || events[i].time >= times.back()); ++i)
                times.push_back(events[i].time);
            if (weight_of(play, path, total_of(path)) == 0) continue;
            for_each_key(play, times, [&](std::size_t key) {
                frame_->fired.push_back({play.use, play.step.visit, first + key});
            });
        }
    }
}

void TreePlayer::write_switches() {
    struct Sum {
        double total = 0;
        double change = 0;  // from RESET
        bool is_blended = false;
        bool is_set = false;
    };
    const std::vector<MachineSwitch>& all = tree_->clips.switches;
    const MixerOptions& mixer = tree_->mixer;
    std::vector<Sum> sums(all.size());
    for (const ClipPlay& play : plays_) {
        for (const ClipSwitch& keyed : tree_->uses[play.use].clip->switches)
            sums[keyed.index].total += play.step.weights[tree_->group_of(keyed.path)];
    }
    for (const ClipPlay& play : plays_) {
        for (const ClipSwitch& keyed : tree_->uses[play.use].clip->switches) {
            Sum& sum = sums[keyed.index];
            const double weight = weight_of(play, keyed.path, sum.total);
            if (weight == 0) continue;
            if (!keyed.is_discrete || mixer.discrete == DiscreteMode::continuous) {
                const bool wraps = play.loop == Loop::loop && play.step.time < keyed.keys[0].time - same_time;
                const bool value = wraps ? keyed.keys.back().value : keyed.value_at(play.step.time);
                sum.change += weight * ((value ? 1 : 0) - (all[keyed.index].in_reset == true ? 1 : 0));
                sum.is_blended = true;
                continue;
            }
            std::vector<double> times(keyed.keys.size());
            std::ranges::transform(keyed.keys, times.begin(), &SwitchKey::time);
            for_each_key(play, times, [&](std::size_t key) {
                set_switch(keyed.index, as_switch(keyed.keys[key].value));
                sum.is_set = true;
            });
        }
    }
    for (std::size_t index = 0; index < all.size(); ++index) {
        const Sum& sum = sums[index];
        if (!mixer.deterministic && !sum.is_blended) continue;
        if (mixer.discrete != DiscreteMode::continuous) {
            // Only what was blended is put back, and only once.
            if (sum.is_set && (!sum.is_blended || mixer.discrete == DiscreteMode::dominant)) {
                is_settled_[index] = is_settled_[index] || !sum.is_blended;
                continue;
            }
            const bool was_settled = is_settled_[index];
            is_settled_[index] = !sum.is_blended;
            if (was_settled && !sum.is_blended) continue;
        }
        set_switch(index, as_switch((all[index].in_reset == true ? 1 : 0) + sum.change >= 0.5 - 1e-9));
    }
}

}  // namespace animstep::machines
