// A clip in which nothing happens.
#include <animstep/lint/checks/inspection.hpp>

namespace animstep {

void find_empty_clip(Inspection& at) {
    const Sequence& clip = at.clip;
    // An engine may do something with these that the poses don't show.
    if (!clip.settings.empty() || (clip.data.contains(unread_tracks) && !clip.data.at(unread_tracks)->empty())) return;
    const auto excuse_model = [&](Finding& finding) {
        if (at.rig.has_mesh && at.norms.clips == 1 && !contains(clip.file, "@") && Words(clip.name).has(Hint::unnamed))
            at.excuse_by_name(Hint::unnamed, finding);
    };
    const bool has_keys = std::ranges::any_of(clip.tracks, &Track::plays);
    if (!has_keys) {
        Finding& finding = at.add(no_entity, {}, {}, "the clip has no keys; check that the animation was exported");
        // A model with no animation is read as one clip, and a scene may be there only to be waited through.
        if (!clip.not_checked.empty() || clip.fade_in + clip.fade_out > Time{} ||
            (clip.name.empty() && clip.timing.duration == Time{}))
            finding.severity = Severity::note;
        return excuse_model(finding);
    }
    const bool happens = std::ranges::any_of(clip.tracks, [](const Track& track) {
        return track.plays() && (!is_blended(track.kind) || !is_constant(track));
    });
    if (happens || clip.timing.duration <= frame_time(clip.rate, 1) ||
        clip.timing.duration.seconds() < threshold::felt_wait)
        return;
    const bool at_rest = std::ranges::all_of(at.motion.channels, [&](const Track* track) {
        if (!moves_entity(track->kind)) return false;
        const Affine& now = at.motion.ends[0][track->target];
        const Affine& rest = at.rig.joints[track->target].rest;
        return distance_between(now[3], rest[3]) < 1e-3 * at.rig.size &&
               distance_between(now[0], rest[0]) + distance_between(now[1], rest[1]) < 0.01 * glm::length(rest[0]);
    });
    Finding& finding = at.add(no_entity, {}, {},
                              fmt::format("the clip holds {} for all its {}; check that the animation was exported",
                                          at_rest ? "the rest pose" : "one pose", describe(clip.timing.duration)));
    if (!at_rest || !at.motion.is_figure) finding.severity = Severity::note;
    at.excuse_by_name(Hint::pose, finding);
    excuse_model(finding);
}

}  // namespace animstep
