// Motion that begins after time 0: in the whole clip, or in a baked channel among others that start on time.
#include <algorithm>
#include <animstep/lint/checks.hpp>
#include <animstep/lint/checks/inspection.hpp>
#include <animstep/sequence/validate.hpp>

namespace animstep {

namespace {

/// A late start that has been baked: the whole body repeats its first pose for several frames.
void find_padding(Inspection& at) {
    const SampledClip& motion = at.motion;
    const std::size_t hold = motion.opening_hold;
    const auto first = std::ranges::find_if(motion.curves, &JointCurve::is_baked);
    // A prop may well wait for its cue.
    if (motion.times[hold] - motion.times[0] < milliseconds(80) || at.rig.hips == no_entity ||
        std::ranges::count_if(motion.curves, &JointCurve::is_baked) < 6)
        return;
    // A breath begins too slowly to measure.
    if (hold + 1 == motion.frames() || std::ranges::none_of(motion.curves, [&](const JointCurve& each) {
            return glm::length(each.steps[hold]) > 3 * dead_still;
        }))
        return;
    at.add_at(first->entity, hold, static_cast<double>(hold),
              fmt::format("nothing moves until {}, since the first pose is repeated{}; trim those frames",
                          at.frame(hold), at.loops() ? ", so the loop pauses on every lap" : ""),
              first->track);
}

}  // namespace

void find_late_start(Inspection& at) {
    const Time half_frame = frame_time(at.clip.rate, 1) / 2;
    const Track* earliest = nullptr;
    std::vector<const Track*> late;
    for (const Track* track : at.motion.channels) {
        if (is_constant(*track) || (track->target != no_entity && !at.rig.joints[track->target].matters)) continue;
        if (earliest == nullptr || track->times[0] < earliest->times[0]) earliest = track;
        if (track->times[0] > half_frame && is_baked(*track) && at.rig.is_of_body(track->target)) late.push_back(track);
    }
    if (earliest == nullptr) return;
    const auto report = [&](const Track& track, const std::string& text) -> Finding& {
        Finding& finding = at.add(track.target, track.times[0], track.times[0].seconds() * at.clip.rate.hz(), text);
        if (!track.lines.empty()) finding.where = key_location(track, 0);
        return finding;
    };
    const Time start = earliest->times[0];
    if (start > half_frame) {
        Finding& finding =
            report(*earliest, fmt::format("nothing moves until the first key, on {}{}; shift the keys to start at 0",
                                          at.when(start), at.loops() ? ", so the loop pauses on every lap" : ""));
        finding.cause = "nothing moves until the first key";
        // Blender counts frames from 1, which nobody sees in a clip that plays once. Events may fill a wait.
        const bool has_events = std::ranges::any_of(at.clip.tracks, [&](const Track& track) {
            return !is_blended(track.kind) && std::ranges::any_of(track.times, [&](Time time) { return time < start; });
        });
        const bool is_hidden = earliest->target != no_entity && !at.clip.entities[earliest->target].visible;
        if (has_events || is_hidden || (!at.loops() && start < milliseconds(45))) finding.severity = Severity::note;
    }
    if (start <= half_frame) find_padding(at);
    std::erase_if(late, [&](const Track* track) { return track->times[0] < start + half_frame; });
    if (late.empty()) return;
    const Track& latest = *std::ranges::max(late, {}, [](const Track* each) { return each->times[0]; });
    report(latest,
           fmt::format(
               "the {} has no key until {}, and holds while the rest moves{}; export every channel over the whole clip",
               describe(at.clip, latest), at.when(latest.times[0]),
               late.size() > 1 ? fmt::format(" ({} start late)", counted(late.size(), "channel")) : ""));
}

}  // namespace animstep
