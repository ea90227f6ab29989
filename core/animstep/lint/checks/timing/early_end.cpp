// A baked channel whose keys run out while it is still moving, and while the clip goes on.
#include <animstep/lint/checks/inspection.hpp>
#include <animstep/sequence/validate.hpp>

namespace animstep {

void find_early_ends(Inspection& at) {
    const SampledClip& motion = at.motion;
    std::vector<const JointCurve*> early;
    for (const JointCurve& curve : motion.curves) {
        const std::int64_t last = nearest_frame(at.clip.rate, curve.track->times.back()) - motion.first_frame;
        if (!curve.is_baked || !at.rig.is_of_body(curve.entity) || last < 1 ||
            last + static_cast<std::int64_t>(motion.stride) >= std::ssize(curve.steps))
            continue;
        // A key reducer drops the keys after a channel has come to rest, which it does gently.
        const double pace = curve.speed(last - 1) * curve.lever * static_cast<double>(motion.stride);
        if (at.visibility(pace, 0, threshold::abrupt_stop) >= 1) early.push_back(&curve);
    }
    // A prop that swings and then waits has no other channels to keep up with.
    const auto runs_on = [&](const JointCurve& curve) {
        return curve.is_baked && curve.track->times.back() > motion.times.back() - milliseconds(50);
    };
    if (early.empty() || (at.rig.hips == no_entity && std::ranges::none_of(motion.curves, runs_on))) return;
    const Track& track =
        *std::ranges::min(early, {}, [](const JointCurve* each) { return each->track->times.back(); })->track;
    const Time left = at.clip.timing.duration - track.times.back();
    Finding& finding = at.add(
        track.target, track.times.back(), left.seconds() * at.clip.rate.hz(),
        fmt::format(
            "the {} stops in mid-move on {}, {} before the clip ends{}; export every channel over the whole clip",
            describe(at.clip, track), at.when(track.times.back()), describe(left),
            early.size() > 1 ? fmt::format(" ({} end early)", counted(early.size(), "channel")) : ""));
    if (!track.lines.empty()) finding.where = key_location(track, track.size() - 1);
}

}  // namespace animstep
