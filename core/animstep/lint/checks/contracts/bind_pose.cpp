// A clip in which most bones are always far from the pose that the skin was bound in: wrong axes, or another rig.
#include <algorithm>
#include <animstep/lint/checks.hpp>
#include <animstep/lint/checks/inspection.hpp>

namespace animstep {

void find_far_from_bind(Inspection& at) {
    constexpr std::size_t fewest_bones = 8;
    std::vector<double> nearest;
    EntityId first = no_entity;
    for (const EntityId entity : at.rig.order) {
        const Joint& joint = at.rig.joints[entity];
        const JointCurve* curve = at.motion.turning[entity];
        if (!joint.is_bone || !joint.carries || curve == nullptr || names_minor_joint(joint.name)) continue;
        const Quat& rest = at.clip.entities[entity].rest.rotation;
        const Quat& closest = *std::ranges::max_element(
            curve->turns, {}, [&](const Quat& turn) { return std::abs(glm::dot(turn, rest)); });
        nearest.push_back(degrees_between(closest, rest));
        if (first == no_entity && nearest.back() > at.limit) first = entity;
    }
    if (nearest.size() < fewest_bones) {
        at.problem = "it needs a skin, and a clip that turns at least 8 of its bones";
        return;
    }
    const double usual = quantile(nearest, 0.4);
    if (usual > at.limit)
        at.add_at(first, 0, usual,
                  fmt::format("most bones, from {} down, stay {:.0f} degrees or more from their rest pose; check that "
                              "the clip was made for this rig",
                              at.name(first), usual));
}

}  // namespace animstep
