// A joint that is dead still when the rest of the clip says that it should move.
#include <algorithm>
#include <animstep/lint/checks.hpp>
#include <animstep/lint/inspection.hpp>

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
    if (twin > clearly_moves &&
        (std::max(above, below) > std::max(clearly_moves / 2, twin / 4) || at.gait.walks() || captured))
        return fmt::format("{} turns by {:.0f} degrees", at.name(joint.twin), range_of(at, joint.twin));
    if (captured && joint.twin == no_entity && range_of(at, parent) > 1 && below > 1)
        return "the joints on both sides of it do";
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
                at.name(entity), and_others(at, carried[i]), reason));
    }
}

/// A stretch in which a joint stops dead, as when a marker is lost, and then jumps to catch up.
void find_dropouts(const Inspection& at, const Course& course, bool captured, std::vector<Fault>& faults) {
    const std::size_t count = course.steps.size();
    const auto speed = [&](std::size_t step) { return step < count ? glm::length(course.steps[step]) : 0; };
    const auto moves_in = [&](EntityId entity, std::size_t from, std::size_t to) {
        if (entity == no_entity || at.motion.turning[entity] == nullptr) return false;
        double sum = 0;
        for (std::size_t step = from; step < to; ++step) sum += glm::length(at.motion.turning[entity]->steps[step]);
        return sum > clearly_moves;
    };
    std::optional<Fault> longest;
    for (std::size_t from = 0, end = 0; from < count; from = end + 1) {
        for (end = from; end < count && speed(end) < dead_still;) ++end;
        if (end - from < 6 * at.motion.stride) continue;
        const bool catches_up =
            speed(end) > 5 && speed(end) > 4 * std::max(speed(end + 1), speed(end + 2)) && end + 2 < count;
        const bool cut_off = at.gait.belt != Vec3d(0) && end == count && 3 * (end - from) > count &&
                             speed(from - 1) * static_cast<double>(at.motion.stride) > 1 &&
                             speed(from - 1) > 0.6 * speed(from - 2) &&
                             moves_in(at.rig.joints[course.entity].twin, from, end) &&
                             moves_in(at.clip.entities[course.entity].parent, from, end) &&
                             course.track->times.back() >= at.motion.times[count - 1];
        const bool is_dropout =
            catches_up || cut_off ||
            (captured && course.range > clearly_moves && course.track->times.back() >= at.motion.times[end - 1]);
        if (is_dropout && (!longest || static_cast<double>(end - from) > longest->size))
            longest = Fault{&course, {from, end}, static_cast<double>(end - from)};
    }
    if (longest) faults.push_back(*longest);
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
                        std::ranges::count(at.motion.courses, track, &Course::track) > 0);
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
    std::vector<Fault> faults;
    for (const Course& course : at.motion.courses) {
        if (course.kind == TrackKind::rotation && course.is_baked && !course.jumps && is_major(at, course.entity))
            find_dropouts(at, course, captured, faults);
    }
    for (const Fault& fault : blame_once(at, std::move(faults))) {
        const EntityId entity = fault.course->entity;
        at.add_at(entity, fault.frames.from, fault.size,
                  fmt::format("{} stops dead from {} to {}{}; fill the gap in its keys", at.name(entity),
                              at.frame(fault.frames.from), at.frame(fault.frames.to), and_others(at, fault.with)),
                  fault.course->track);
    }
    find_named_still_joints(at);
}

}  // namespace animstep
