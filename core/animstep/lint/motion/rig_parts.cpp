// Finds a rig's mirror pairs, feet and hips: by its shape, with its names as hints.
#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/lint/motion/rig.hpp>
#include <functional>

namespace animstep {
namespace {

void pair_up(EntityId a, EntityId b, LintRig& rig) {
    rig.joints[a].twin = b;
    rig.joints[b].twin = a;
}

void pair_by_name(LintRig& rig) {
    std::map<std::pair<std::string, bool>, std::array<std::vector<EntityId>, 2>> sides;
    for (EntityId entity = 0; entity < rig.joints.size(); ++entity) {
        const Joint& joint = rig.joints[entity];
        if (joint.name.side() != Side::none)
            sides[{joint.name.without_side(), joint.is_bone}][joint.name.side() == Side::left ? 0 : 1].push_back(
                entity);
    }
    for (const auto& [name, both] : sides) {
        if (both[0].size() == 1 && both[1].size() == 1) pair_up(both[0][0], both[1][0], rig);
    }
}

/// The only one of `others` that is built like `entity`.
EntityId only_alike(EntityId entity, std::span<const EntityId> others, const LintRig& rig) {
    const Joint& joint = rig.joints[entity];
    EntityId found = no_entity;
    for (const EntityId id : others) {
        const Joint& other = rig.joints[id];
        if (id == entity || !other.is_bone || other.twin != no_entity || other.count != joint.count ||
            std::abs(other.reach - joint.reach) > 0.08 * joint.reach)
            continue;
        if (found != no_entity) return no_entity;
        found = id;
    }
    return found;
}

void pair_by_shape(const Sequence& clip, LintRig& rig) {
    constexpr std::size_t most_siblings = 32;
    for (const EntityId entity : rig.order) {
        const Joint& joint = rig.joints[entity];
        const EntityId parent = clip.entities[entity].parent;
        if (!joint.is_bone || joint.twin != no_entity || parent == no_entity) continue;
        const EntityId across = rig.joints[parent].twin;
        const std::vector<EntityId>& others = rig.joints[across == no_entity ? parent : across].children;
        if (others.size() > most_siblings || (across == no_entity && joint.count < 2)) continue;
        if (const EntityId twin = only_alike(entity, others, rig); twin != no_entity) pair_up(entity, twin, rig);
    }
}

bool is_within_any(EntityId entity, std::span<const EntityId> tops, const LintRig& rig) {
    return std::ranges::any_of(tops, [&](EntityId top) { return rig.is_under(entity, top); });
}

constexpr std::size_t most_feet = 16;
constexpr std::size_t most_toes = 12;  // joints in a foot that no name vouches for; a hand has more

std::vector<EntityId> feet_by_name(const LintRig& rig) {
    std::vector<EntityId> feet;
    for (const EntityId entity : rig.order) {
        const Joint& joint = rig.joints[entity];
        const bool shows = rig.has_mesh ? joint.carries : !joint.name.has(Hint::control);
        if (shows && rig.is_of_body(entity) && feet.size() < most_feet && joint.name.has(Hint::foot) &&
            !is_within_any(entity, feet, rig))
            feet.push_back(entity);
    }
    return feet;
}

/// For each joint, the lowest thing that it holds itself at rest: a vertex, or with no mesh its own place or tip.
std::vector<Vec3> lowest_points(const Sequence& clip, std::span<const Probe> vertices, const LintRig& rig) {
    std::vector<Vec3> lowest(rig.joints.size(), Vec3(std::numeric_limits<float>::max()));
    const auto add = [&](EntityId entity, const Vec3& point) {
        if (rig.is_of_body(entity) && point[up_axis(clip)] < lowest[entity][up_axis(clip)]) lowest[entity] = point;
    };
    for (const Probe& vertex : vertices) add(vertex.owner, vertex.rest);
    for (EntityId entity = 0; entity < rig.joints.size() && !rig.has_mesh; ++entity) {
        const Joint& joint = rig.joints[entity];
        if (!joint.is_bone || !joint.matters || joint.twin == no_entity) continue;
        add(entity, joint.rest[3]);
        add(entity, transform_point(joint.rest, clip.entities[entity].tip.value_or(Vec3(0))));
    }
    return lowest;
}

/// The topmost joint of the limb that this one is in.
EntityId top_of_limb(const Sequence& clip, EntityId entity, const LintRig& rig, const auto& goes_on_to) {
    for (EntityId above = clip.entities[entity].parent;
         above != no_entity && rig.joints[above].twin != no_entity && goes_on_to(above);
         above = clip.entities[above].parent)
        entity = above;
    return entity;
}

/// Whether a limb that ends on `sole` is a leg: it comes straight down from the body, or to where the rig's origin is.
/// The lowest fins of a fish and the wings of a bee do neither.
bool is_leg(const Sequence& clip, EntityId end, const Vec3& sole, const LintRig& rig) {
    const int up = up_axis(clip);
    const EntityId hip = top_of_limb(clip, end, rig, [](EntityId) { return true; });
    const Vec3 leg = rig.joints[hip].rest[3] - sole;
    if (hip != end && leg[up] > threshold::far_from_home * rig.size && leg[up] > 0.8 * distance_between(leg, Vec3(0)))
        return true;
    EntityId origin = hip;
    while (clip.entities[origin].parent != no_entity) origin = clip.entities[origin].parent;
    const double off = std::min(std::abs(sole[up]), std::abs(sole[up] - rig.joints[origin].rest[3][up]));
    return off < threshold::uneven_ground * rig.size && (rig.has_mesh || hip != end);
}

/// The ends of limbs that the rig stands on at rest, whatever they are called and wherever they hang from.
void add_feet_by_shape(const Sequence& clip, std::span<const Probe> vertices, const LintRig& rig,
                       std::vector<EntityId>& feet) {
    const int up = up_axis(clip);
    const std::vector<Vec3> lowest = lowest_points(clip, vertices, rig);
    float ground = std::numeric_limits<float>::max() / 2;
    for (const Vec3& point : lowest) ground = std::min(ground, point[up]);
    const auto is_low = [&](EntityId entity) {
        return rig.joints[entity].rest[3][up] - ground < threshold::highest_ankle * rig.size &&
               rig.joints[entity].reach < threshold::far_from_home * rig.size;
    };
    std::vector<EntityId> ends;
    for (const EntityId entity : rig.order) {
        if (lowest[entity][up] - ground > threshold::uneven_ground * rig.size) continue;
        const EntityId end = top_of_limb(clip, entity, rig, is_low);
        const Joint& joint = rig.joints[end];
        // Feet that hang from the root, as IK feet do, leave shins that end in them.
        const bool is_known = std::ranges::any_of(feet, [&](EntityId foot) {
            return rig.is_under(foot, end) || rig.is_under(end, foot) ||
                   (foot != joint.twin &&
                    distance_between(rig.joints[foot].rest[3], lowest[entity]) < threshold::highest_ankle * rig.size);
        });
        // A wheel is part of no limb, and a belly that lies on the ground is most of the body.
        const bool is_limb = (joint.twin != no_entity || (rig.has_skin && is_low(end))) &&
                             2 * joint.count < rig.joints.size() && joint.count <= most_toes;
        if (!is_known && is_limb && !is_within_any(end, ends, rig) && is_leg(clip, end, lowest[entity], rig))
            ends.push_back(end);
        if (ends.size() > most_feet / 2) return;  // the links of a track, or the hem of a skirt
    }
    for (const EntityId end : ends) {
        // Legs come in pairs, which a tail or a stick on the ground does not.
        const bool is_paired = std::ranges::any_of(ends, [&](EntityId other) {
            return other == rig.joints[end].twin ||
                   (other != end && clip.entities[other].parent == clip.entities[end].parent);
        });
        if (is_paired) feet.push_back(end);
    }
}

Foot make_foot(const Sequence& clip, EntityId top, std::span<const Probe> vertices, const LintRig& rig) {
    Foot foot{top};
    const EntityId parent = clip.entities[top].parent;
    foot.is_loose = (parent == no_entity || rig.joints[parent].twin == no_entity) &&
                    rig.joints[top].reach < threshold::far_from_home * rig.size;
    for (const Probe& vertex : vertices) {
        if (rig.is_under(vertex.owner, top)) foot.probes.push_back(vertex);
    }
    foot.on_mesh = !foot.probes.empty();
    if (foot.on_mesh) return foot;
    for (const EntityId entity : std::span(rig.order).subspan(rig.joints[top].first, rig.joints[top].count)) {
        const Affine& rest = rig.joints[entity].rest;
        foot.probes.push_back({{{entity}}, entity, rest[3]});
        if (const auto tip = clip.entities[entity].tip)
            foot.probes.push_back({{{entity, *tip}}, entity, transform_point(rest, *tip)});
    }
    return foot;
}

EntityId find_hips(const Sequence& clip, const LintRig& rig) {
    for (const EntityId entity : rig.order) {
        const Joint& joint = rig.joints[entity];
        if (joint.matters && joint.twin == no_entity && !joint.children.empty() && joint.name.has(Hint::hips))
            return entity;
    }
    if (rig.feet.size() >= 2) {
        for (EntityId top = rig.feet[0].joint; top != no_entity; top = clip.entities[top].parent) {
            if (std::ranges::all_of(rig.feet, [&](const Foot& foot) { return rig.is_under(foot.joint, top); }))
                return top;
        }
    }
    return no_entity;
}

std::vector<EntityId> named_entities(const Sequence& clip, const std::string& pattern, std::string_view role,
                                     LintRig& rig) {
    std::vector<EntityId> found = entities_matching(clip, pattern);
    if (found.empty())
        rig.unknown.push_back(
            fmt::format("the {} {} is not in the rig{}", role, quote(pattern), entity_suggestion(clip, pattern)));
    // A mesh is often named after its bone.
    const auto is_bone = [&](EntityId entity) { return rig.joints[entity].is_bone; };
    if (std::ranges::any_of(found, is_bone)) std::erase_if(found, std::not_fn(is_bone));
    return found;
}

}  // namespace

void find_twins(const Sequence& clip, LintRig& rig) {
    pair_by_name(rig);
    pair_by_shape(clip, rig);
}

void find_feet(const Sequence& clip, const LintSettings& settings, std::span<const Probe> vertices, LintRig& rig) {
    std::vector<EntityId> feet;
    for (const std::string& pattern : settings.feet) {
        for (const EntityId entity : named_entities(clip, pattern, "foot", rig)) {
            if (feet.size() < most_feet && !is_within_any(entity, feet, rig)) feet.push_back(entity);
        }
    }
    if (settings.feet.empty()) {
        feet = feet_by_name(rig);
        add_feet_by_shape(clip, vertices, rig, feet);
    }
    for (const EntityId foot : feet) rig.feet.push_back(make_foot(clip, foot, vertices, rig));
    rig.hips = find_hips(clip, rig);
    if (!settings.root) return;
    const std::vector<EntityId> roots = named_entities(clip, *settings.root, "root", rig);
    rig.hips = roots.empty() ? no_entity : roots[0];
}

}  // namespace animstep
