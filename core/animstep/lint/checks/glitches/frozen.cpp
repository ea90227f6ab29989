// A joint that is dead still when the rest of the clip says that it should move.
#include <algorithm>
#include <animstep/lint/checks.hpp>
#include <animstep/lint/checks/inspection.hpp>

namespace animstep {
namespace {

constexpr double clearly_moves = 10;  // degrees in all

double range_of(const Inspection& at, EntityId entity) {
    return entity == no_entity || at.motion.turning[entity] == nullptr ? 0 : at.motion.turning[entity]->range;
}

bool is_major(const Inspection& at, EntityId entity) {
    const Joint& joint = at.rig.joints[entity];
    return joint.is_bone && joint.matters && (joint.carries || !at.rig.has_mesh) && !names_minor_joint(joint.name) &&
           joint.reach > 0.04 * at.rig.size;
}

/// How far a curve moves in all, over the steps from `from` to `end`.
double path_length(const JointCurve* curve, std::size_t from, std::size_t end) {
    double sum = 0;
    for (std::size_t step = from; curve != nullptr && step < end; ++step) sum += glm::length(curve->steps[step]);
    return sum;
}

/// The share of the main joints, other than this one and those below it, that move in those steps.
double share_moving(const Inspection& at, EntityId apart, std::size_t from, std::size_t end) {
    double all = 0;
    double moving = 0;
    for (const EntityId entity : at.rig.order) {
        if (!is_major(at, entity) || at.rig.is_under(entity, apart)) continue;
        all += 1;
        moving += path_length(at.motion.turning[entity], from, end) > 1 ? 1 : 0;
    }
    return all < 6 ? 0 : moving / all;
}

/// Why a joint that never turns should; nothing if it needn't.
std::string reason_to_move(const Inspection& at, EntityId entity, bool captured) {
    const Joint& joint = at.rig.joints[entity];
    const EntityId parent = at.clip.entities[entity].parent;
    if (parent == no_entity) return {};
    double below = 0;
    for (const EntityId child : joint.children) below = std::max(below, is_major(at, child) ? range_of(at, child) : 0);
    const double above = at.rig.joints[parent].twin == no_entity ? 0 : range_of(at, parent);
    // A gesture with one arm leaves the other be. A limb that swings as its twin does, but for one joint, is at fault.
    const double twin = range_of(at, joint.twin);
    // A foot that hangs from the root, as an IK foot does, is still while it stands.
    const bool is_planted =
        at.rig.joints[parent].twin == no_entity && std::ranges::count(at.rig.feet, entity, &Foot::joint) > 0;
    const auto body_moves = [&] { return share_moving(at, entity, 0, at.motion.frames() - 1) > 0.55; };
    if (twin > clearly_moves && (std::max(above, below) > std::max(clearly_moves / 2, twin / 4) || at.gait.walks() ||
                                 captured || (!is_planted && body_moves())))
        return fmt::format("{} turns by {:.0f} degrees", at.name(joint.twin), range_of(at, joint.twin));
    if (captured && joint.name.has({"head"}) && range_of(at, parent) > 1) return at.name(parent) + " moves";
    // Animators often leave one joint of a spine alone.
    if (captured && joint.twin == no_entity && range_of(at, parent) > 1 && below > 1)
        return "the joints on both sides of it do";
    const auto turned = at.norms.turned.find(at.clip.entities[entity].id);
    if (turned != at.norms.turned.end() && turned->second >= 8 && 10 * turned->second >= 9 * (at.norms.lively - 1) &&
        (std::max(range_of(at, parent), below) > clearly_moves || at.gait.walks()) && body_moves())
        return fmt::format("it turns in {} of the file's other clips", turned->second);
    return {};
}

void find_still_joints(Inspection& at, bool captured) {
    std::vector<std::pair<EntityId, std::string>> causes;
    std::vector<std::vector<EntityId>> carried;
    for (const EntityId entity : at.rig.order) {
        if (at.motion.turning[entity] != nullptr || !is_major(at, entity)) continue;
        std::string reason = reason_to_move(at, entity, captured);
        if (reason.empty()) continue;
        if (!causes.empty() && at.rig.is_under(entity, causes.back().first)) {
            carried.back().push_back(entity);
        } else {
            causes.emplace_back(entity, std::move(reason));
            carried.emplace_back();
        }
    }
    for (std::size_t i = 0; i < causes.size(); ++i) {
        const auto& [entity, reason] = causes[i];
        at.add_at(
              entity, 0, range_of(at, at.rig.joints[entity].twin),
              fmt::format(
                  "{} stays dead still{}, although {}; check that it was exported, and that its name matches the rig's",
                  at.name(entity), and_others(at, carried[i]), reason))
            .cause = at.name(entity) + " stays dead still";
    }
}

/// Whether this is a knee or an elbow that is dead straight on that frame, as it stays while IK overreaches.
bool is_locked_straight(const Inspection& at, const JointCurve& curve, std::size_t frame) {
    const Joint& joint = at.rig.joints[curve.entity];
    const Vec3 upper = at.clip.entities[curve.entity].rest.position;
    return joint.twin != no_entity && std::ranges::any_of(joint.children, [&](EntityId child) {
               const Vec3 lower = curve.turns[frame] * at.clip.entities[child].rest.position;
               const auto [shorter, longer] = std::minmax({glm::length(upper), glm::length(lower)});
               return shorter > 0.6 * longer && glm::dot(upper, lower) > 0.995 * shorter * longer;
           });
}

/// Whether a hold is one that nobody posed: the joint jumps to catch up, or it is cut off while the body goes on.
bool is_dropout(const Inspection& at, const JointCurve& curve, FrameSpan hold, bool captured) {
    const auto [from, end] = hold;
    const std::size_t count = curve.steps.size();
    const auto speed = [&](std::size_t step) { return step < count ? glm::length(curve.steps[step]) : 0; };
    const double jump =
        speed(end) > 5 && end + 2 < count ? speed(end) / std::max({speed(end + 1), speed(end + 2), 0.1}) : 0;
    if (jump > 4) return true;
    // Keys that run out are a fault of their own.
    if (curve.track->times.back() < at.motion.times[end - 1]) return false;
    if (captured)
        return end - from > 30 * at.motion.stride ||
               (curve.range > clearly_moves && !is_locked_straight(at, curve, from));
    if (from == 0 || end - from < 9 * at.motion.stride || is_locked_straight(at, curve, from)) return false;
    // Animators hold a trunk or a head at will. A limb is held less readily while its twin goes on.
    const EntityId twin = at.rig.joints[curve.entity].twin;
    const std::size_t later = from + (end - from) / 2;
    const bool is_left_behind = twin != no_entity && path_length(at.motion.turning[twin], later, end) > 2;
    const double last_speed = speed(from - 1) * static_cast<double>(at.motion.stride);
    const bool is_cut_off = last_speed > (is_left_behind ? 0.1 : 0.5) &&
                            speed(from - 1) > (is_left_behind ? 0.3 : 0.6) * speed(from - 1 - at.motion.stride);
    const bool lasts = end + 2 >= count && end - from >= 12 * at.motion.stride;
    return (jump > 2 || (is_cut_off && (lasts || jump > 1.3 || (at.gait.walks() && last_speed > 0.7)))) &&
           share_moving(at, curve.entity, later, end) > (is_left_behind ? 0.35 : 0.65);
}

/// The stretches in which a joint stops dead, as when a marker is lost.
std::vector<Fault> find_dropouts(const Inspection& at, bool captured) {
    std::vector<Fault> holds;
    std::vector<Fault> dropouts;
    for (const JointCurve& curve : at.motion.curves) {
        if (curve.kind != TrackKind::rotation || !curve.is_baked || curve.jumps || !is_major(at, curve.entity))
            continue;
        std::optional<Fault> longest;
        for (std::size_t from = 0, end = 0; from < curve.steps.size(); from = end + 1) {
            for (end = from; end < curve.steps.size() && glm::length(curve.steps[end]) < dead_still;) ++end;
            // A hold of the whole body at the start is a late start.
            if (end - from < 6 * at.motion.stride || end <= at.motion.opening_hold + 1) continue;
            const Fault& hold = holds.emplace_back(Fault{&curve, {from, end}, static_cast<double>(end - from)});
            if ((!longest || hold.size > longest->size) && is_dropout(at, curve, hold.frames, captured)) longest = hold;
        }
        if (longest) dropouts.push_back(*longest);
    }
    // A joint further up the limb that holds for the very same frames is the cause, however gently it stops.
    std::erase_if(holds, [&](const Fault& hold) {
        return std::ranges::none_of(dropouts, [&](const Fault& each) {
            return at.rig.is_under(each.curve->entity, hold.curve->entity) &&
                   std::max(each.frames.from, hold.frames.from) - std::min(each.frames.from, hold.frames.from) <= 1 &&
                   std::max(each.frames.to, hold.frames.to) - std::min(each.frames.to, hold.frames.to) <= 1;
        });
    });
    return holds;
}

void find_named_still_joints(Inspection& at) {
    for (const std::string& pattern : at.settings.must_move) {
        const std::vector<EntityId> entities = entities_matching(at.clip, pattern);
        if (entities.empty())
            at.add(no_entity, {}, {},
                   fmt::format("{} must move, and is not in the rig{}", quote(pattern),
                               entity_suggestion(at.clip, pattern)))
                .severity = Severity::error;
        for (const EntityId entity : entities) {
            const auto is_named_twice = [&](EntityId other) {
                return at.clip.entities[other].name == at.clip.entities[entity].name;
            };
            const bool moves = std::ranges::any_of(at.motion.channels, [&](const Track* track) {
                return track->target != no_entity && is_named_twice(track->target) && !is_constant(*track) &&
                       (!at.rig.joints[track->target].matters || track->kind == TrackKind::weights ||
                        std::ranges::count(at.motion.curves, track, &JointCurve::track) > 0);
            });
            if (moves) continue;
            std::erase_if(at.findings,
                          [&](const Finding& each) { return each.subject == at.clip.entities[entity].id; });
            at.add_at(entity, 0, 0, at.name(entity) + " must move, and stays dead still; check that it was exported")
                .severity = Severity::error;
        }
    }
}

}  // namespace

void find_frozen_joints(Inspection& at) {
    // In a capture any hold is a fault. A short posed clip can pass for one.
    const bool captured = at.motion.is_captured && at.clip.timing.duration >= milliseconds(2000);
    find_still_joints(at, captured);
    for (const Fault& fault : blame_once(at, find_dropouts(at, captured))) {
        const EntityId entity = fault.curve->entity;
        at.add_at(entity, fault.frames.from, fault.size,
                  fmt::format("{} stops dead from {} to {}{}; fill the gap in its keys", at.name(entity),
                              at.frame(fault.frames.from), at.frame(fault.frames.to), and_others(at, fault.with)),
                  fault.curve->track)
            .until = at.motion.times[fault.frames.to];
    }
    find_named_still_joints(at);
}

}  // namespace animstep
