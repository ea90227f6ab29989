// A joint that is dead still when the rest of the clip says that it should move.
#include <animstep/lint/checks/inspection.hpp>
#include <numeric>
#include <set>

namespace animstep {
namespace {

/// How far a joint's own turning carries its part, as a share of the rig's size.
double swing_of(const Inspection& at, EntityId entity) {
    const JointCurve* curve = entity == no_entity ? nullptr : at.motion.turning[entity];
    return curve == nullptr ? 0 : curve->range * curve->lever;
}

bool is_paired(const Inspection& at, EntityId entity) {
    return entity != no_entity && at.rig.joints[entity].twin != no_entity;
}

/// A foot that hangs from the root, as an IK foot does, keeps one rotation while it stands.
bool is_loose_foot(const Inspection& at, EntityId entity) {
    return std::ranges::any_of(at.rig.feet,
                               [&](const Foot& foot) { return foot.is_loose && at.rig.is_under(entity, foot.joint); });
}

/// One of several like branches at the end of a limb, such as a finger. Those are posed or not at will.
bool is_digit(const Inspection& at, EntityId entity) {
    const EntityId parent = at.clip.entities[entity].parent;
    return is_paired(at, parent) && std::ranges::any_of(at.rig.joints[parent].children, [&](EntityId other) {
               return other != entity && at.rig.joints[other].is_bone && at.rig.joints[other].count > 1 &&
                      3 * at.rig.joints[other].reach > 2 * at.rig.joints[entity].reach;
           });
}

/// A collarbone or a hip socket, which is short beside the limb that swings from it.
bool is_socket(const Inspection& at, EntityId entity) {
    return std::ranges::any_of(at.rig.joints[entity].children, [&](EntityId child) {
        return at.rig.joints[child].reach > threshold::socket * at.rig.joints[entity].reach &&
               at.motion.turning[child] != nullptr;
    });
}

/// Whether two limbs besides this one and its mirror image take part in the action, as in a walk or a dance.
bool do_other_limbs_swing(const Inspection& at, EntityId entity) {
    const auto is_related = [&](EntityId a, EntityId b) { return at.rig.is_under(a, b) || at.rig.is_under(b, a); };
    // A leg that only gives way as the hips lean turns, and goes nowhere.
    const auto swings = [&](EntityId other) {
        const std::vector<float>& paces = at.motion.paces[other];
        return swing_of(at, other) > threshold::active_swing &&
               std::accumulate(paces.begin(), paces.end(), 0.0) / static_cast<double>(at.motion.stride) >
                   threshold::active_path;
    };
    return std::ranges::any_of(at.motion.curves, [&](const JointCurve& curve) {
        const EntityId other = curve.entity;
        return is_paired(at, other) && !is_related(other, entity) && !is_related(other, at.rig.joints[entity].twin) &&
               swings(other) && swings(at.rig.joints[other].twin);
    });
}

/// A gesture with one arm leaves the other be. A limb that swings but for one joint is stiff, and one that hangs while
/// all the others swing is dead.
double visibility_of_stillness(const Inspection& at, EntityId entity) {
    const EntityId parent = at.clip.entities[entity].parent;
    const double missed = at.visibility(swing_of(at, at.rig.joints[entity].twin), 0, threshold::missed_swing);
    if (missed < 1 || at.motion.turning[at.rig.joints[entity].twin]->range < threshold::missed_turn ||
        at.rig.joints[entity].lever < threshold::small_part || is_loose_foot(at, entity) || is_digit(at, entity) ||
        is_socket(at, entity))
        return 0;
    const bool is_stiff = is_paired(at, parent) && swing_of(at, parent) > threshold::missed_swing;
    return is_stiff || do_other_limbs_swing(at, entity) ? missed : 0;
}

void find_still_joints(Inspection& at) {
    EntityId told = no_entity;
    for (const EntityId entity : at.rig.order) {
        const Joint& joint = at.rig.joints[entity];
        if (!joint.matters || joint.twin == no_entity || at.motion.turning[entity] != nullptr ||
            (told != no_entity && at.rig.is_under(entity, told)))
            continue;
        const double visibility = visibility_of_stillness(at, entity);
        if (visibility < 1) continue;
        told = entity;
        if (std::ranges::count(at.findings, at.clip.entities[entity].id, &Finding::subject) > 0)
            continue;  // it must move
        const double missed = at.motion.turning[joint.twin]->range;
        Finding& finding = at.add_at(
            entity, 0, missed,
            fmt::format(
                "{} stays dead still, although {} turns by {:.0f} degrees; check that it was exported, and that "
                "its name matches the rig's",
                at.name(entity), at.name(joint.twin), missed));
        rank_by(visibility, finding).cause = at.name(entity) + " stays dead still";
        // An animator who leaves this joint alone does so in other clips too. A lost channel is lost in one, or in all.
        const std::size_t turning = clips_with(at.norms.turned, at.clip.entities[entity]);
        if (turning > 0 && at.norms.lively - turning > threshold::habit)
            excuse(fmt::format("{} of the file's clips hold it still", at.norms.lively - turning), finding);
    }
}

/// Whether the joint above goes on moving in the middle of those steps, or else the mirror image does.
bool does_body_go_on(const Inspection& at, const JointCurve& curve, FrameSpan hold) {
    return std::ranges::any_of(
        std::array{at.clip.entities[curve.entity].parent, at.rig.joints[curve.entity].twin}, [&](EntityId other) {
            const JointCurve* moving = other == no_entity ? nullptr : at.motion.turning[other];
            double path = 0;
            const std::size_t quarter = (hold.to - hold.from) / 4;
            for (std::size_t step = hold.from + quarter; moving != nullptr && step < hold.to - quarter; ++step)
                path += moving->speed(step) * moving->lever;
            return path > threshold::seen;
        });
}

/// Whether this is a knee or an elbow that is straight on that frame, as it stays while IK overreaches.
bool is_locked_straight(const Inspection& at, const JointCurve& curve, std::size_t frame) {
    const Entity& entity = at.clip.entities[curve.entity];
    if (!is_paired(at, entity.parent) || entity.rest.position == Vec3(0)) return false;
    // A last bone is taken to lie along the same axis as the one before it.
    Vec3 bone = entity.rest.position;
    for (const EntityId child : at.rig.joints[curve.entity].children) {
        if (at.rig.joints[child].is_bone && at.clip.entities[child].rest.position != Vec3(0))
            bone = at.clip.entities[child].rest.position;
    }
    return glm::dot(glm::normalize(entity.rest.position), curve.turns[frame] * glm::normalize(bone)) >
           threshold::straight;
}

/// The stretches in which a joint that was moving is dead still.
std::vector<Fault> find_holds(const Inspection& at) {
    std::vector<Fault> holds;
    for (const JointCurve& curve : at.motion.curves) {
        if (curve.kind != TrackKind::rotation || !curve.is_baked || !at.rig.is_of_body(curve.entity) ||
            at.rig.joints[curve.entity].lever < threshold::small_part / 2)
            continue;
        const std::size_t count = curve.steps.size();
        for (std::size_t from = 1, end = 0; from < count; from = end + 1) {
            for (end = from; end < count && curve.speed(end) < threshold::dead_still;) ++end;
            // Keys that run out are a fault of their own.
            if (end - from >= threshold::shortest_stall * at.motion.stride &&
                curve.speed(from - 1) >= threshold::dead_still && curve.track->times.back() >= at.motion.times[end - 1])
                holds.push_back(
                    {&curve, {from, end}, std::max(curve.speed(from - 1), curve.speed(end)), 0, end == count});
        }
    }
    return holds;
}

/// A hold that nobody posed, as when a marker is lost, ends in a jump to catch up. Or it begins and ends at speed, in a
/// clip whose joints otherwise never hold.
double visibility_of_hold(const Inspection& at, const Fault& hold, bool is_usual) {
    const JointCurve& curve = *hold.curve;
    const auto [from, end] = hold.frames;
    const double after = std::max(curve.speed(end + 1), curve.speed(end + 2)) * curve.lever;
    const double jump = at.visibility(curve.speed(end) * curve.lever, threshold::burst * after,
                                      threshold::plain * threshold::seen * (is_usual ? threshold::plain : 1));
    // A foot is held flat while it stands.
    const bool is_foot =
        std::ranges::any_of(at.rig.feet, [&](const Foot& foot) { return at.rig.is_under(curve.entity, foot.joint); });
    const bool was_eased = 3 * curve.speed(from - 1) < 2 * curve.speed(from - 2);
    if (end + 1 == curve.steps.size()) return 0;  // a stray last pose, which is a pop
    if (is_usual || was_eased || end - from < threshold::hang * at.motion.stride ||
        is_locked_straight(at, curve, from) || is_foot || !does_body_go_on(at, curve, hold.frames))
        return jump;
    const double step = hold.stays ? curve.speed(from - 1) : std::min(curve.speed(from - 1), curve.speed(end));
    return std::max(
        jump, at.visibility(step * curve.lever * static_cast<double>(at.motion.stride), 0, threshold::abrupt_stop));
}

void find_stalls(Inspection& at) {
    std::vector<Fault> holds = find_holds(at);
    std::set<std::size_t> moments;
    for (const Fault& hold : holds) {
        if (!is_locked_straight(at, *hold.curve, hold.frames.from)) moments.insert(hold.frames.from);
    }
    for (Fault& hold : holds) hold.visibility = visibility_of_hold(at, hold, moments.size() > threshold::habit);
    std::erase_if(holds, [](const Fault& hold) { return hold.visibility < 1; });
    // A limb that stops as one is blamed at its top, however little that had to catch up.
    std::set<std::pair<EntityId, std::size_t>> starts;
    for (const Fault& hold : holds) starts.emplace(hold.curve->entity, hold.frames.from);
    std::erase_if(holds, [&](const Fault& hold) {
        return starts.contains({at.clip.entities[hold.curve->entity].parent, hold.frames.from});
    });
    for (const Fault& hold : blame_once(at, std::move(holds))) {
        Finding& finding = at.add_fault(
            hold, fmt::format("{} stops dead from {} to {}{}; fill the gap in its keys", at.name(hold.curve->entity),
                              at.frame(hold.frames.from), at.frame(hold.frames.to), and_others(at, hold.with)));
        finding.until = at.motion.times[hold.frames.to];
        if (hold.stays) at.excuse_by_name(Hint::one_shot, finding);
    }
}

void find_joints_that_must_move(Inspection& at) {
    for (const std::string& pattern : at.settings.must_move) {
        const std::vector<EntityId> entities = entities_matching(at.clip, pattern);
        if (entities.empty()) {
            Finding& finding = at.add(no_entity, {}, {},
                                      fmt::format("{} must move, and is not in the rig{}", quote(pattern),
                                                  entity_suggestion(at.clip, pattern)));
            finding.subject = pattern;
        }
        for (const EntityId entity : entities) {
            const auto moves = [&](const Track* track) { return track->target == entity && !is_constant(*track); };
            const bool is_sampled = at.rig.joints[entity].matters;
            if (is_sampled ? std::ranges::count(at.motion.curves, entity, &JointCurve::entity) == 0
                           : std::ranges::none_of(at.motion.channels, moves))
                at.add_at(entity, 0, 0,
                          at.name(entity) + " must move, and stays dead still; check that it was exported");
        }
    }
    for (Finding& finding : at.findings) finding.severity = Severity::error;
}

}  // namespace

void find_frozen_joints(Inspection& at) {
    find_joints_that_must_move(at);
    if (!at.motion.is_figure) return;
    find_still_joints(at);
    find_stalls(at);
}

}  // namespace animstep
