#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/measure/stretches.hpp>
#include <animstep/render/strip_frames.hpp>
#include <animstep/render/view.hpp>
#include <animstep/sequence/timeline.hpp>
#include <animstep/sequence/timeline_events.hpp>
#include <animstep/sequence/windows.hpp>
#include <tuple>
#include <utility>

namespace animstep {
namespace {

constexpr std::size_t most_marks = 12;
constexpr std::int64_t most_places_looked_at = 200'000;
constexpr std::size_t most_path_points = 5'000'000;

void add_marks(const std::vector<std::string>& names, std::vector<std::string>& marks) {
    for (const std::string& name : names) {
        if (marks.size() < most_marks) marks.push_back(name);
    }
}

void extend_paths(const Sequence& scene, const Pose& pose, const std::vector<Affine>& world,
                  const Sequence*& path_scene, StripRun& run) {
    if (std::exchange(path_scene, &scene) != &scene) run.paths.assign(world.size(), {});
    const std::vector<bool> shown = shown_entities(scene, pose);
    for (EntityId entity = 0; entity < world.size(); ++entity) {
        if (shown[entity]) run.paths[entity].push_back(world[entity][3]);
        if (run.paths[entity].size() * world.size() > most_path_points)
            fail("the trails have too many dots; pick a stretch with --from and --to");
    }
}

/// The cuts in (from, to] of a scene's own time.
void add_cuts(const Sequence& scene, Time from, Time to, std::vector<std::string>& marks) {
    for (const Track& track : scene.tracks) {
        for (std::size_t key = 0; track.kind == TrackKind::camera && track.plays() && key < track.size(); ++key) {
            const Time time = track.times[key];
            const bool passed =
                from <= to ? time > from && time <= to : time > from || time <= to;  // round a loop's seam
            if (!passed || time == Time{} || track.entities[key] == no_entity) continue;
            add_marks({"cut to " + scene.entities[track.entities[key]].id}, marks);
        }
    }
}

}  // namespace

StripRun sampled_run(const Sequence& sequence, const StripSpan& span) {
    const Time from = span.from.value_or(Time{});
    const Time to = span.to.value_or(std::max(from, total_length(sequence)));
    if (to < from) fail("--to comes before --from");
    const std::span<const Sequence> scenes = scenes_of(sequence);
    std::vector<Poser> posers(scenes.begin(), scenes.end());
    TimelineEvents events(sequence);
    if (from > Time{}) std::ignore = events.advance_to(from - one_tick);

    StripRun run;
    std::optional<Moment> previous;
    for (int i = 0; i < (span.times.empty() ? span.count : std::ssize(span.times)); ++i) {
        const Time time =
            !span.times.empty() ? span.times[i] : from + scaled(to - from, i, std::max(span.count - 1, 1));
        const Moment moment = moment_at(sequence, time);
        const Sequence& scene = scenes[moment.scene];
        const Pose& pose = posers[moment.scene].at(moment.time);
        StripFrame& frame = run.frames.emplace_back(
            StripFrame{make_shot(scene, pose, moment.time, stacked_opacity(moment.fade, pose.fade)), time});
        if (!sequence.scenes.empty()) frame.detail = scene.name;
        if (previous && previous->scene == moment.scene) {
            const bool backwards = scene.timing.loop == Loop::pingpong && moment.time < previous->time;
            add_cuts(scene, backwards ? moment.time : previous->time, backwards ? previous->time : moment.time,
                     frame.marks);
        }
        add_marks(events.advance_to(time), frame.marks);
        previous = moment;
    }
    const Sequence* path_scene = nullptr;
    for (const Time offset : span.paths ? frame_times(sequence.rate, to - from) : std::vector<Time>{}) {
        const Moment moment = moment_at(sequence, from + offset);
        const Sequence& scene = scenes[moment.scene];
        const Pose& pose = posers[moment.scene].at(moment.time);
        extend_paths(scene, pose, world_transforms(scene, pose), path_scene, run);
    }
    return run;
}

std::vector<Time> times_with_windows(const Sequence& scene, const StripSpan& span) {
    const Time from = span.from.value_or(Time{});
    const Time to = span.to.value_or(std::max(from, total_length(scene)));
    std::vector<Time> times(span.count);
    for (int i = 0; i < span.count; ++i) times[i] = from + scaled(to - from, i, std::max(span.count - 1, 1));
    std::vector<bool> is_needed(times.size());
    is_needed.front() = is_needed.back() = true;
    for (const Track& track : scene.tracks) {
        if (track.type != ValueType::on_off || !track.plays() || !is_switch(track)) continue;
        for (const SwitchSpan& window : windows_of(scene, track, track.values[0] == 0)) {
            const auto is_inside = [&](Time time) { return window.from <= time && time < window.until; };
            std::optional<std::size_t> best;
            const auto cost = [&](std::size_t i) {
                return std::pair(!is_inside(times[i]), abs(times[i] - window.from));
            };
            for (std::size_t i = 0; i < times.size() && window.from >= from && window.from <= to; ++i) {
                if ((!is_needed[i] || is_inside(times[i])) && (!best || cost(i) < cost(*best))) best = i;
            }
            if (!best) continue;
            if (!is_inside(times[*best])) times[*best] = window.from;
            is_needed[*best] = true;
        }
    }
    std::ranges::sort(times);
    return times;
}

std::vector<Shot> outermost_shots(const Sequence& sequence, Time from, Time to) {
    const std::span<const Sequence> scenes = scenes_of(sequence);
    std::vector<Poser> posers(scenes.begin(), scenes.end());
    std::vector<EntityId> roots;
    std::int64_t entities = 1;
    for (const Sequence& scene : scenes) {
        roots.push_back(root_of(scene));
        entities = std::max(entities, std::ssize(scene.entities));
    }
    const std::int64_t frames = frame_at(sequence.rate, to - from) + 1;
    const std::int64_t stride = frames / std::clamp<std::int64_t>(most_places_looked_at / entities, 1, 20'000) + 1;
    std::map<int, std::pair<float, Moment>> furthest;  // by direction
    for (std::int64_t frame = 0; frame < frames; frame += stride) {
        const Moment moment = moment_at(sequence, from + frame_time(sequence.rate, frame));
        const std::vector<Affine> world = world_transforms(scenes[moment.scene], posers[moment.scene].at(moment.time));
        for (int direction = 0; direction < 12 && !world.empty(); ++direction) {
            const int axis = direction % 3;
            const float origin = direction < 6 ? 0 : world[roots[moment.scene]][3][axis];
            float most = std::numeric_limits<float>::lowest();
            for (const Affine& each : world)
                most = std::max(most, (each[3][axis] - origin) * (direction % 2 == 0 ? 1.0F : -1.0F));
            auto& record = furthest.try_emplace(direction, most, moment).first->second;
            if (most > record.first) record = {most, moment};
        }
    }
    std::vector<Shot> shots;
    for (const auto& [direction, record] : furthest) {
        const Moment& moment = record.second;
        shots.push_back(make_shot(scenes[moment.scene], posers[moment.scene].at(moment.time), moment.time));
    }
    return shots;
}

StripRun simulated_run(const Sequence& sequence, const StripSpan& span, const Trace& trace, const ClockSpec& clock,
                       const LoopOptions& loop_options, const DrawOptions& draw) {
    // A first pass with the clock alone finds the stretch's frames.
    const Time from = span.from.value_or(Time{});
    const bool consecutive = span.from && !span.to && !span.paths;
    const Time to = span.to.value_or(span.from ? from + total_length(sequence) : total_length(sequence));
    std::int64_t first = -1;
    std::int64_t frames = 0;
    for (FrameLoop loop(trace, clock, loop_options); loop.next();) {
        if (loop.frame().wall < from) continue;
        if (frames > 0 && (consecutive ? frames == span.count : loop.frame().wall > to)) break;
        if (frames++ == 0) first = loop.frame().index;
    }
    if (to < from) fail("--to comes before --from");
    if (frames == 0) fail("the trace ends before {}; lower --from", describe(from));

    StripRun run{
        fmt::format("{} at {} Hz, {} blend", clock.label, trimmed_decimals(clock.hz.hz(), 3), to_string(draw.blend))};
    if (!clock.fixed()) run.title = clock.label;
    const std::int64_t count = std::min<std::int64_t>(span.count, frames);
    FrameLoop loop(trace, clock, loop_options);
    Stage stage(sequence, draw);
    const Sequence* path_scene = nullptr;
    std::vector<std::string> marks;
    EntityId camera = no_entity;
    while (loop.next() && loop.frame().index < first + frames) {
        const Frame& frame = loop.frame();
        const Picture& picture = stage.play(loop);
        const Sequence& scene = scenes_of(sequence)[picture.scene];
        const EntityId last_camera = std::exchange(camera, picture.drawn.pose.camera);
        if (frame.index < first) continue;
        if (camera != last_camera && camera != no_entity && frame.index > 0)
            add_marks({"cut to " + scene.entities[camera].id}, marks);
        add_marks(picture.fired, marks);
        if (span.paths) extend_paths(scene, picture.drawn.pose, picture.drawn.world, path_scene, run);
        if (frame.index - first != std::ssize(run.frames) * (frames - 1) / std::max<std::int64_t>(count - 1, 1))
            continue;
        if (std::ssize(run.frames) == count) continue;
        run.frames.push_back(
            {{&scene, picture.drawn.pose, picture.drawn.world, picture.fade, clip_time(scene.timing, picture.played)},
             frame.wall,
             fmt::format("#{}  {}  alpha {:.2f}", frame.index, counted(frame.steps, "step"), frame.alpha),
             std::exchange(marks, {})});
    }
    return run;
}

}  // namespace animstep
