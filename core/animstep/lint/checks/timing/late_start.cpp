// Motion that begins after time 0: in the whole clip, or in a baked channel among others that start on time.
#include <animstep/lint/checks/inspection.hpp>
#include <animstep/sequence/validate.hpp>

namespace animstep {

namespace {

/// A late start that has been baked: the whole body repeats its first pose for several frames.
void find_padding(Inspection& at) {
    const SampledClip& motion = at.motion;
    const auto first = std::ranges::find_if(motion.curves, &JointCurve::is_baked);
    // A prop may well wait for its cue.
    if (!motion.is_figure || first == motion.curves.end()) return;
    const auto pace = [&](std::size_t step) {
        double fastest = 0;
        for (const JointCurve& curve : motion.curves) fastest = std::max(fastest, curve.speed(step) * curve.lever);
        return fastest;
    };
    std::size_t hold = 0;
    while (hold + 1 < motion.frames() && pace(hold) < threshold::dead_still * threshold::shift_like_a_degree) ++hold;
    // A move that eases out of a hold was posed so.
    const double abrupt = threshold::abrupt_stop / 2 / static_cast<double>(motion.stride);
    if ((motion.times[hold] - motion.times[0]).seconds() < threshold::felt_wait || pace(hold) < abrupt ||
        pace(hold + 1) > threshold::plain * pace(hold))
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
        if (has_events || is_hidden || (!at.loops() && start.seconds() < threshold::felt_wait))
            finding.severity = Severity::note;
        if (at.motion.is_from_editor && !is_baked(*earliest)) excuse("each key was set by hand", finding);
    }
    if (start <= half_frame) find_padding(at);
    std::erase_if(late, [&](const Track* track) {
        const auto curve = std::ranges::find(at.motion.curves, track, &JointCurve::track);
        return track->times[0] < start + half_frame ||
               (curve != at.motion.curves.end() && at.visibility(curve->range * curve->lever, 0) < 1);
    });
    if (late.empty()) return;
    const Track& latest = *std::ranges::max(late, {}, [](const Track* each) { return each->times[0]; });
    report(latest,
           fmt::format(
               "the {} has no key until {}, and holds while the rest moves{}; export every channel over the whole clip",
               describe(at.clip, latest), at.when(latest.times[0]),
               late.size() > 1 ? fmt::format(" ({} start late)", counted(late.size(), "channel")) : ""));
}

}  // namespace animstep
