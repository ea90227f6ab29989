// Finds a rig's mirror pairs, feet and hips: by their names, and failing that by its shape.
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

std::vector<EntityId> feet_by_name(const LintRig& rig) {
    const auto carries_bone = [](const Joint& each) { return each.is_bone && each.carries; };
    const bool skinned = std::ranges::any_of(rig.joints, carries_bone);
    std::vector<EntityId> feet;
    for (const EntityId entity : rig.order) {
        const Joint& joint = rig.joints[entity];
        const bool shows = rig.has_mesh ? joint.carries : !names_control(joint.name);
        if (shows && (joint.is_bone || !skinned) && joint.name.has({"foot", "ankle", "paw", "hoof"}) &&
            !joint.name.has({"root", "target", "roll"}) && feet.size() < most_feet && !is_within_any(entity, feet, rig))
            feet.push_back(entity);
    }
    return feet;
}

/// Pairs of limbs that come down to the rig's lowest level. This finds unnamed feet, and a quadruped's "hands".
void add_feet_by_shape(const Sequence& clip, const LintRig& rig, std::vector<EntityId>& feet) {
    const auto height = [&](EntityId entity) { return rig.joints[entity].rest[3][up_axis(clip)]; };
    const auto is_limb = [&](EntityId entity) {
        return entity != no_entity && rig.joints[entity].twin != no_entity && rig.joints[entity].matters &&
               rig.joints[entity].is_bone;
    };
    float lowest = std::numeric_limits<float>::max();
    for (const EntityId entity : rig.order) lowest = is_limb(entity) ? std::min(lowest, height(entity)) : lowest;
    const auto is_foot = [&](EntityId entity) {
        if (!is_limb(entity) || height(entity) > lowest + 0.07 * rig.size) return false;
        const EntityId knee = clip.entities[entity].parent;
        const EntityId hip = is_limb(knee) ? clip.entities[knee].parent : no_entity;
        return is_limb(hip) && height(hip) > height(entity) + 0.12 * rig.size;
    };
    for (const EntityId entity : rig.order) {
        if (feet.size() >= most_feet || !is_foot(entity) || !is_foot(rig.joints[entity].twin)) continue;
        const bool known = is_within_any(entity, feet, rig) ||
                           std::ranges::any_of(feet, [&](EntityId foot) { return rig.is_under(foot, entity); });
        // Feet that hang from the root, as IK feet do, leave shins that end near the floor.
        const bool is_shin = std::ranges::any_of(feet, [&](EntityId foot) {
            return distance_between(rig.joints[foot].rest[3], rig.joints[entity].rest[3]) < 0.02 * rig.size;
        });
        if (!known && !is_shin) feet.push_back(entity);
    }
}

/// A rig that rests in mid-stride has some feet in the air. If its "hands" are feet, so are its other hands.
void add_feet_named_alike(const LintRig& rig, std::vector<EntityId>& feet) {
    const auto is_hand = [&](EntityId entity) { return rig.joints[entity].name.has({"hand"}); };
    if (feet.empty() || !std::ranges::all_of(feet, is_hand)) return;
    for (const EntityId entity : rig.order) {
        const Joint& joint = rig.joints[entity];
        if (is_hand(entity) && joint.is_bone && joint.matters && joint.twin != no_entity && feet.size() < most_feet &&
            !is_within_any(entity, feet, rig))
            feet.push_back(entity);
    }
}

Foot make_foot(const Sequence& clip, EntityId top, std::span<const Probe> vertices, const LintRig& rig) {
    Foot foot{top};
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
        if (joint.matters && joint.twin == no_entity && !joint.children.empty() &&
            joint.name.has({"hips", "hip", "pelvis"}))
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
        add_feet_by_shape(clip, rig, feet);
        add_feet_named_alike(rig, feet);
    }
    for (const EntityId foot : feet) rig.feet.push_back(make_foot(clip, foot, vertices, rig));
    rig.hips = find_hips(clip, rig);
    if (!settings.root) return;
    const std::vector<EntityId> roots = named_entities(clip, *settings.root, "root", rig);
    rig.hips = roots.empty() ? no_entity : roots[0];
}

}  // namespace animstep
