// A bone that is longer or shorter than at rest.
#include <algorithm>
#include <animstep/lint/checks.hpp>
#include <animstep/lint/checks/inspection.hpp>

namespace animstep {
namespace {

/// Not the root, the hips or what hangs from them loosely, whose positions are the motion.
bool has_fixed_length(const Inspection& at, EntityId entity) {
    const Joint& joint = at.rig.joints[entity];
    const EntityId parent = at.clip.entities[entity].parent;
    if (!joint.is_bone || !joint.matters || parent == no_entity || !at.rig.joints[parent].is_bone) return false;
    const EntityId hips = at.rig.hips;
    if (hips != no_entity) return !at.rig.is_under(hips, entity) && (parent == hips || !at.rig.is_under(hips, parent));
    // With no hips to go by, the top of a chain may be a root, and a chain that never bends may be no limb.
    const bool bends =
        at.motion.turning[parent] != nullptr || at.motion.turning[entity] != nullptr || joint.twin != no_entity;
    const EntityId above = at.clip.entities[parent].parent;
    return bends && (at.motion.turning[parent] != nullptr || (above != no_entity && at.rig.joints[above].is_bone));
}

}  // namespace

void find_stretched_bones(Inspection& at) {
    const auto clips_that_stretch = [&](EntityId entity) {
        const auto found = at.norms.stretched.find(at.clip.entities[entity].id);
        return found == at.norms.stretched.end() ? 0 : found->second;
    };
    std::size_t stretchy_joints = 0;
    for (const EntityId entity : at.rig.order)
        stretchy_joints += has_fixed_length(at, entity) && clips_that_stretch(entity) > 0 ? 1 : 0;

    struct Stretch {
        const Track* track;
        Departure departure;
        bool in_limb;
    };
    std::vector<Stretch> found;
    for (const Track* track : at.motion.channels) {
        if (track->kind != TrackKind::position || !has_fixed_length(at, track->target)) continue;
        const Joint& joint = at.rig.joints[track->target];
        const Departure departure = departure_from_rest(at.clip, *track);
        if (100 * std::abs(departure.share) <= at.limit || std::abs(departure.size) * joint.scale < 0.002 * at.rig.size)
            continue;
        const Joint& parent = at.rig.joints[at.clip.entities[track->target].parent];
        const bool in_limb =
            parent.twin != no_entity && !names_minor_joint(joint.name) && !names_minor_joint(parent.name);
        if (clips_that_stretch(track->target) < 3 || at.settings.limits.contains(at.check.id))
            found.push_back({track, departure, in_limb});
    }
    if (found.empty()) return;
    std::ranges::stable_sort(found, std::greater<>(), [](const Stretch& each) {
        return std::pair(each.in_limb, std::abs(each.departure.share));
    });
    const auto& [track, departure, in_limb] = found[0];
    std::vector<EntityId> others;
    for (const Stretch& each : std::span(found).subspan(1)) others.push_back(each.track->target);
    const EntityId entity = track->target;
    Finding& finding = at.add(
        entity, track->times[departure.key], 100 * std::abs(departure.share),
        fmt::format("{} gets {:.0f}% ({}) {} {} than at rest, on {}{}; remove its position keys", at.name(entity),
                    100 * std::abs(departure.share), at.length(std::abs(departure.size) * at.rig.joints[entity].scale),
                    departure.share > 0 ? "further from" : "closer to", at.name(at.clip.entities[entity].parent),
                    at.when(track->times[departure.key]), and_others(at, others)));
    if (!track->lines.empty()) finding.where = key_location(*track, departure.key);
    // Animators do slide shoulders, hips and necks, in a rig that lets them.
    if (!in_limb && stretchy_joints > 1) finding.severity = Severity::note;
}

}  // namespace animstep
