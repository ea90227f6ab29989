#include <algorithm>
#include <animstep/lint/motion/rig.hpp>
#include <animstep/sequence/hierarchy.hpp>
#include <animstep/sequence/player.hpp>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace animstep {
namespace {

/// An engine's clip file holds no skeleton, so all its entities rest on one spot.
bool lacks_rest_pose(const Sequence& clip) {
    return std::ranges::all_of(clip.entities, [](const Entity& each) { return each.rest.position == Vec3(0); });
}

void link_joints(const Sequence& clip, LintRig& rig) {
    const std::vector<Affine> world =
        world_transforms(clip, lacks_rest_pose(clip) ? Poser(clip).at({}) : rest_pose(clip));
    for (const Entity& entity : clip.entities) rig.joints.push_back({Words(entity.name)});
    rig.order = rest_hierarchy(clip).order;
    for (std::size_t place = 0; place < rig.order.size(); ++place) {
        const EntityId entity = rig.order[place];
        Joint& joint = rig.joints[entity];
        joint.first = place;
        joint.rest = world[entity];
        const EntityId parent = clip.entities[entity].parent;
        if (parent == no_entity || clip.entities[entity].follow != no_entity) continue;
        rig.joints[parent].children.push_back(entity);
        joint.depth = rig.joints[parent].depth + 1;
        const double scale = glm::length(glm::dvec3(world[parent][1]));
        joint.scale = scale > 1e-9 && std::isfinite(scale) ? scale : 1;
    }
}

/// A skin says which entities are bones. Without one, a bone is part of a chain of at least three that draws nothing.
void mark_bones(const Sequence& clip, LintRig& rig) {
    if (rig.has_skin) {
        for (const Skin& skin : clip.geometry->skins) {
            for (const EntityId joint : skin.joints) rig.joints[joint].is_bone = true;
        }
        return;
    }
    for (EntityId entity = 0; entity < rig.joints.size(); ++entity) {
        Joint& joint = rig.joints[entity];
        const auto has_children = [&](EntityId child) { return !rig.joints[child].children.empty(); };
        const bool in_chain = joint.depth >= 2 || (joint.depth == 1 && !joint.children.empty()) ||
                              std::ranges::any_of(joint.children, has_children);
        joint.is_bone = in_chain && !joint.carries && clip.entities[entity].shape == Shape::joint;
    }
}

/// A skeleton that is exported without its skin may still come with a prop or a floor, which says nothing about it.
void forget_scenery(std::vector<Probe>& vertices, LintRig& rig) {
    const auto bones = std::ranges::count_if(rig.joints, &Joint::is_bone);
    if (rig.has_skin || bones < 8 || 3 * std::ranges::count_if(rig.joints, &Joint::carries) > bones) return;
    vertices.clear();
    for (Joint& joint : rig.joints) joint.carries = false;
}

void measure_reach(const Sequence& clip, std::span<const Probe> vertices, LintRig& rig) {
    for (const Probe& vertex : vertices) {
        Joint& owner = rig.joints[vertex.owner];
        owner.reach = std::max(owner.reach, distance_between(owner.rest[3], vertex.rest));
    }
    for (std::size_t place = rig.order.size(); place-- > 0;) {
        const Entity& entity = clip.entities[rig.order[place]];
        Joint& joint = rig.joints[rig.order[place]];
        if (entity.tip)
            joint.reach =
                std::max(joint.reach, distance_between(joint.rest[3], transform_point(joint.rest, *entity.tip)));
        if (entity.shape != Shape::joint) joint.reach = std::max<double>(joint.reach, entity.size.x / 2);
        for (const EntityId id : joint.children) {
            Joint& child = rig.joints[id];
            const double bone = distance_between(joint.rest[3], child.rest[3]);
            if (child.reach == 0) child.reach = bone / 2;  // a last bone of unknown length
            joint.reach = std::max(joint.reach, bone + child.reach);
            joint.count += child.count;
            joint.carries = joint.carries || child.carries;
        }
    }
}

void mark_controls(const Sequence& clip, LintRig& rig) {
    for (const EntityId entity : rig.order) {
        Joint& joint = rig.joints[entity];
        const EntityId parent = clip.entities[entity].parent;
        // An empty bone on a bone that shows may be a socket, which gets its sword in the game.
        const bool dangles = rig.has_mesh && joint.is_bone && (parent == no_entity || !rig.joints[parent].carries);
        const bool is_handle = joint.name.has(Hint::control) && (rig.has_mesh || joint.count <= 6);
        joint.matters = joint.carries || !(is_handle || dangles);
    }
}

Vec3 box_around(const Sequence& clip, std::span<const Probe> vertices, const LintRig& rig) {
    const bool skinned = rig.has_skin;
    // Once the feet are known, so is what belongs to the character, and a camera far away doesn't.
    const auto is_scenery = [&](EntityId entity) {
        const auto holds_it = [&](const Foot& foot) { return rig.is_under(entity, foot.joint); };
        return !skinned && rig.hips != no_entity && !rig.feet.empty() && !rig.is_under(entity, rig.hips) &&
               std::ranges::none_of(rig.feet, holds_it);
    };
    Vec3 low(std::numeric_limits<float>::max());
    Vec3 high = -low;
    const auto add = [&](const Vec3& point) {
        low = glm::min(low, point);
        high = glm::max(high, point);
    };
    for (const Probe& vertex : vertices) {
        if (skinned ? rig.joints[vertex.owner].is_bone : !is_scenery(vertex.owner)) add(vertex.rest);
    }
    for (EntityId entity = 0; entity < rig.joints.size(); ++entity) {
        const Joint& joint = rig.joints[entity];
        // A root may rest anywhere, far from the body that it carries.
        const bool is_root = joint.depth == 0 && joint.children.size() == 1 && rig.joints.size() > 8;
        if (!joint.matters || is_root || (skinned && !joint.is_bone) || is_scenery(entity)) continue;
        add(joint.rest[3]);
        if (const auto tip = clip.entities[entity].tip) add(transform_point(joint.rest, *tip));
    }
    return low.x > high.x ? Vec3(0) : high - low;
}

void measure_levers(LintRig& rig) {
    for (Joint& joint : rig.joints) {
        const double reach = joint.reach > 0 ? std::min(joint.reach / rig.size, 1.0) : threshold::unknown_reach;
        // A prop is looked at for itself, however small it is beside the rest of its scene.
        joint.lever = joint.is_bone || rig.has_skin || joint.twin != no_entity
                          ? reach * std::min(1.0, reach / threshold::small_part)
                          : std::max(reach, threshold::unknown_reach);
    }
}

}  // namespace

LintRig make_rig(const Sequence& clip, const LintSettings& settings) {
    LintRig rig;
    link_joints(clip, rig);
    std::vector<Probe> vertices = outermost_vertices(clip, rig);
    rig.has_skin = clip.geometry && !clip.geometry->skins.empty();
    mark_bones(clip, rig);
    forget_scenery(vertices, rig);
    rig.has_mesh = !vertices.empty();
    measure_reach(clip, vertices, rig);
    mark_controls(clip, rig);
    const auto measure = [&] {
        const Vec3 box = box_around(clip, vertices, rig);
        const double longest = std::max({box.x, box.y, box.z});
        rig.size = longest > 1e-9 && std::isfinite(longest) ? longest : 1 / metres_per_unit(clip);
        if (!rig.feet.empty() && box[up_axis(clip)] > 0.4 * rig.size) rig.size = box[up_axis(clip)];
    };
    measure();
    find_twins(clip, rig);
    find_feet(clip, settings, vertices, rig);
    measure();
    measure_levers(rig);
    return rig;
}

bool shares_rig(const Sequence& a, const Sequence& b) {
    const auto same = [](const Entity& x, const Entity& y) {
        return x.id == y.id && x.parent == y.parent && x.rest == y.rest && x.tip == y.tip && x.shape == y.shape &&
               x.follow == y.follow && x.size == y.size;
    };
    return a.geometry == b.geometry && a.up == b.up && a.units == b.units && !lacks_rest_pose(a) &&
           std::ranges::equal(a.entities, b.entities, same);
}

}  // namespace animstep
