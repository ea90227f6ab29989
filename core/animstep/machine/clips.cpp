#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/limits.hpp>
#include <animstep/machine/clips.hpp>
#include <animstep/sequence/drivers.hpp>
#include <cmath>

namespace animstep::machines {
namespace {

/// "" for a track that is no switch. A sound or a burst of particles is started by its key, and stops by itself.
std::string switch_name(const Sequence& clip, const Track& track, MachineEngine engine) {
    if (track.kind == TrackKind::visible && engine != MachineEngine::unity)  // which has m_IsActive as a value too
        return track.origin.path.empty() ? clip.entities[track.target].id + ":visible" : track.origin.path;
    if (track.kind != TrackKind::number || track.type != ValueType::on_off) return "";
    const std::string_view property = std::string_view(track.name).substr(track.name.rfind(':') + 1);
    return property == "playing" || property == "emitting" ? "" : track.name;
}

ClipSwitch read_switch(const Track& track, Time length, std::size_t index) {
    ClipSwitch played{index, track.origin.path, {}, !track.origin.set_at.empty()};
    for (const Time time : played.is_discrete ? track.origin.set_at : track.times) {
        if (time <= length || played.keys.empty())
            played.keys.push_back({time.seconds(), track.values[key_at(track, time).value_or(0)] >= 0.5F});
    }
    return played;
}

std::optional<bool> pulse_of(const ClipSwitch& played, const MachineSwitch& shared, Loop loop) {
    const bool last = played.keys.back().value;
    if (std::ranges::all_of(played.keys, [&](const SwitchKey& key) { return key.value == last; })) return {};
    const std::optional<bool> rest = shared.in_reset ? shared.in_reset : shared.in_scene;
    if (played.keys[0].value != last) return rest == last && loop == Loop::once ? std::optional(!last) : std::nullopt;
    // If RESET has it on too, on is how it is meant to rest.
    return shared.in_reset == !last && shared.in_scene != last ? std::nullopt : std::optional(!last);
}

void add_events(const Track& track, MachineClip& clip) {
    const std::size_t first = clip.events.size();
    for (std::size_t key = 0; key < track.size(); ++key) {
        const Cue& cue = track.cues[key];
        const auto add = [&](Time time, const char* suffix) {
            if (time >= Time{} && time.seconds() <= clip.length + same_time)
                clip.events.push_back({std::min(time.seconds(), clip.length), cue.name + suffix, track.origin.path,
                                       track.kind == TrackKind::audio});
        };
        add(track.times[key], cue.until ? ".begin" : "");
        if (cue.until) add(*cue.until, ".end");
    }
    std::ranges::stable_sort(std::span(clip.events).subspan(first), {}, &ClipEvent::time);
}

}  // namespace

bool ClipSwitch::value_at(double time) const {
    const auto next = std::ranges::upper_bound(keys, time + same_time, {}, &SwitchKey::time);
    return (next == keys.begin() ? *next : *(next - 1)).value;
}

MachineClips clips_of(const Machine& machine) {
    MachineClips all;
    std::map<std::string, std::size_t> indices;
    for (const auto& [name, source] : machine.clips) {
        if (!source) continue;
        MachineClip& clip =
            all.by_name[name] = {name, source.get(), source->timing.duration.seconds(), source->timing.loop};
        const Drivers drivers(source->tracks);
        for (const Track& track : source->tracks) {
            if (!track.plays() || !drivers.drives(track)) continue;
            if (is_signal(track.kind)) add_events(track, clip);
            const std::string switched = switch_name(*source, track, machine.engine);
            if (switched.empty()) continue;
            const auto [entry, is_new] = indices.emplace(switched, indices.size());
            MachineSwitch& shared =
                is_new ? all.switches.emplace_back(MachineSwitch{switched}) : all.switches[entry->second];
            ClipSwitch& own = clip.switches.emplace_back(read_switch(track, source->timing.duration, entry->second));
            if (!track.origin.in_scene.empty()) shared.in_scene = track.origin.in_scene[0] != 0;
            if (track.kind == TrackKind::visible && machine.engine == MachineEngine::own) {
                shared.in_scene = source->entities[track.target].visible;
                if (own.keys[0].time > 0) own.keys.insert(own.keys.begin(), {0, *shared.in_scene});
            }
            if (name == "RESET" && is_tree(machine)) shared.in_reset = own.keys[0].value;
        }
    }
    for (auto& [name, clip] : all.by_name) {
        for (ClipSwitch& each : clip.switches) each.pulse = pulse_of(each, all.switches[each.index], clip.loop);
    }
    return all;
}

void for_each_crossing(std::span<const double> times, double length, Loop loop, const Stretch& stretch,
                       const std::function<void(std::size_t)>& cross) {
    if (times.empty()) return;
    const double way = stretch.to < stretch.from ? -1 : 1;
    const double begins = stretch.from * way + (stretch.includes_start ? -same_time : same_time);
    const double ends = stretch.to * way + same_time;
    std::vector<std::pair<double, std::size_t>> passed;
    const auto add = [&](double time, std::size_t key) {
        if (time * way > begins && time * way <= ends) passed.emplace_back(time * way, key);
    };
    const double lap = loop == Loop::once || length < same_time ? 0 : loop == Loop::loop ? length : 2 * length;
    const double first = lap == 0 ? 0 : std::floor(std::min(stretch.from, stretch.to) / lap) - 1;
    const double laps = lap == 0 ? 0 : std::floor(std::max(stretch.from, stretch.to) / lap) + 1 - first;
    if (!(laps * static_cast<double>(times.size()) <= limits::fired_events))
        fail("one frame would fire more than the limit of {} events; check the speeds", limits::fired_events);
    for (std::int64_t count = 0; count <= static_cast<std::int64_t>(laps); ++count) {
        const double start = (first + static_cast<double>(count)) * lap;
        // A lap that is over as playback starts has no say.
        if (lap > 0 && (way > 0 ? start + lap <= stretch.from + same_time : start >= stretch.from - same_time) &&
            stretch.includes_start)
            continue;
        for (std::size_t key = 0; key < times.size(); ++key) {
            add(start + times[key], key);
            if (loop == Loop::pingpong && times[key] > same_time && times[key] < length - same_time)
                add(start + lap - times[key], key);
        }
    }
    std::ranges::stable_sort(passed, {}, &std::pair<double, std::size_t>::first);
    for (const auto& [time, key] : passed) cross(key);
}

double time_in_lap(double time, double length, Loop loop) {
    if (loop == Loop::once || length < same_time) return std::clamp(time, 0.0, std::max(length, 0.0));
    const double lap = loop == Loop::loop ? length : 2 * length;
    const double within = time - lap * std::floor(time / lap);
    return within > length ? lap - within : within;
}

}  // namespace animstep::machines
