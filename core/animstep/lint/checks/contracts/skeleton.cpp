// Holds the skeleton to what a game expects of it.
#include <animstep/lint/checks/inspection.hpp>

namespace animstep {

/// A joint that the user says must be there.
void find_missing_joints(Inspection& at) {
    if (at.settings.required.empty())
        at.problem = "no joints are required; name them with --require, or `require` in a suite";
    for (const std::string& pattern : at.settings.required) {
        if (entities_matching(at.clip, pattern).empty())
            at.add(no_entity, {}, {},
                   fmt::format("the rig has no joint {}{}", quote(pattern), entity_suggestion(at.clip, pattern)))
                .subject = pattern;
    }
}

/// A skeleton that is scaled at rest, most often by 100 or 0.01 from a change of units.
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

/// A clip in which most bones are always far from the pose that the skin was bound in: wrong axes, or another rig.
void find_far_from_bind(Inspection& at) {
    constexpr std::size_t fewest_bones = 8;
    std::vector<double> nearest;
    EntityId first = no_entity;
    for (const EntityId entity : at.rig.order) {
        const Joint& joint = at.rig.joints[entity];
        const JointCurve* curve = at.motion.turning[entity];
        if (!joint.is_bone || !joint.carries || curve == nullptr || joint.lever < threshold::shortest_bone) continue;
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
