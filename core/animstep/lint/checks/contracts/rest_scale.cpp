// A skeleton that is scaled at rest, most often by 100 or 0.01 from a change of units.
#include <algorithm>
#include <animstep/lint/checks.hpp>
#include <animstep/lint/checks/inspection.hpp>

namespace animstep {

void find_rest_scale(Inspection& at) {
    for (const EntityId entity : at.rig.order) {
        const Joint& joint = at.rig.joints[entity];
        if (!joint.is_bone || !joint.carries) continue;
        const auto [least, most] =
            std::minmax({glm::length(joint.rest[0]), glm::length(joint.rest[1]), glm::length(joint.rest[2])});
        if (least > 0.99 && most < 1.01) continue;
        EntityId cause = entity;
        for (EntityId above = entity; above != no_entity; above = at.clip.entities[above].parent) {
            if (distance_between(at.clip.entities[above].rest.scale, Vec3(1)) > 0.005) cause = above;
        }
        const Vec3 scale = at.clip.entities[cause].rest.scale;
        at.add(cause, {}, most,
               fmt::format("{} scales the skeleton by {:.3g}, {:.3g}, {:.3g} at rest; apply the scale before exporting",
                           at.name(cause), scale.x, scale.y, scale.z));
        return;
    }
}

}  // namespace animstep
