// Neighbouring rotation keys in opposite hemispheres. glTF players must take the short way, but a plain lerp doesn't.
#include <algorithm>
#include <animstep/lint/checks.hpp>
#include <animstep/lint/checks/inspection.hpp>

namespace animstep {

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

}  // namespace animstep
