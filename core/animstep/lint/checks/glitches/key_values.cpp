// Keys whose values are stored in a way that players disagree about, or that wastes memory.
#include <animstep/lint/checks/inspection.hpp>
#include <animstep/sequence/validate.hpp>

namespace animstep {

/// Rotation keys that are not of unit length, as `check` finds them.
void find_bad_quaternions(Inspection& at) {
    for (Finding& fault : content_faults(at.clip)) {
        if (fault.check != checks::quaternion) continue;
        Finding& finding =
            at.add(find_entity(at.clip, fault.subject), fault.time, fault.size, std::move(fault.message));
        if (fault.where.line > 0) finding.where = fault.where;
    }
}

/// Neighbouring rotation keys in opposite hemispheres. glTF players must take the short way, but a plain lerp doesn't.
void find_sign_changes(Inspection& at) {
    std::vector<EntityId> joints;
    Time first;
    for (const Track* track : at.motion.channels) {
        for (std::size_t key = 1; track->kind == TrackKind::rotation && track->lanes == 4 && key < track->size();
             ++key) {
            if (glm::dot(quat_from(track->value(key - 1).data()), quat_from(track->value(key).data())) >= 0) continue;
            if (joints.empty()) first = track->times[key];
            joints.push_back(track->target);
            break;
        }
    }
    if (joints.empty()) return;
    at.add(joints[0], first, {},
           fmt::format(
               "{} changes the sign of its quaternion on {}{}; negate the key if your player blends without checking",
               at.name(joints[0]), at.when(first), and_others(at, std::span(joints).subspan(1))));
}

/// Tracks that repeat one value, which cost memory and override other layers.
void find_constant_tracks(Inspection& at) {
    std::size_t tracks = 0;
    std::size_t spare = 0;
    EntityId first = no_entity;
    for (const Track* track : at.motion.channels) {
        if (track->size() <= 2 || !is_constant(*track)) continue;
        if (tracks++ == 0) first = track->target;
        spare += track->size() - 1;
    }
    if (tracks > 0)
        at.add(first, {}, static_cast<double>(spare),
               fmt::format("{} one value, with {} to spare; `animstep bake --tolerance` removes them",
                           counted(tracks, "track holds", "tracks hold"), counted(spare, "key")));
}

}  // namespace animstep
