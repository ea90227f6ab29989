#include <algorithm>
#include <animstep/base/trig.hpp>
#include <animstep/lint/checks/inspection.hpp>

namespace animstep {
namespace {

/// Long faults are one only if they share most of their time.
bool overlap(const Fault& a, const Fault& b) {
    const std::size_t from = std::max(a.frames.from, b.frames.from);
    const std::size_t to = std::min(a.frames.to, b.frames.to);
    return from <= to && 4 * (to - from) / 3 + 6 >= std::max(a.frames.to - a.frames.from, b.frames.to - b.frames.from);
}

void absorb(const Fault& other, Fault& into) {
    into.severity = std::max(into.severity, other.severity);
    std::vector<EntityId> joints = other.with;
    joints.push_back(other.curve->entity);
    for (const EntityId joint : joints) {
        if (joint != into.curve->entity && std::ranges::count(into.with, joint) == 0) into.with.push_back(joint);
    }
}

/// With a few digits, and never as a power of ten.
std::string roughly(double value) {
    return trimmed_decimals(value, value >= 10 ? 0 : value >= 1 ? 1 : value >= 0.1 ? 2 : 4);
}

}  // namespace

Finding& Inspection::add(EntityId entity, std::optional<Time> time, std::optional<double> size, std::string message) {
    const auto number = time ? std::optional(nearest_frame(clip.rate, *time)) : std::nullopt;
    return findings.emplace_back(Finding{check,
                                         entity == no_entity ? "" : clip.entities[entity].id,
                                         std::move(message),
                                         time,
                                         size,
                                         {clip.file},
                                         number});
}

Finding& Inspection::add_at(EntityId entity, std::size_t frame, double size, std::string message, const Track* track) {
    Finding& finding = add(entity, motion.times[frame], size, std::move(message));
    if (track != nullptr && !track->lines.empty())
        finding.where = key_location(*track, key_at(*track, motion.times[frame]).value_or(0));
    return finding;
}

bool Inspection::has_root() {
    if (motion.root == no_entity) problem = "the clip has no root; name it with --root, or `root` in a suite";
    return motion.root != no_entity;
}

std::string Inspection::when(Time time) const {
    return fmt::format("frame {} ({})", nearest_frame(clip.rate, time), describe(time));
}

std::string Inspection::length(double distance) const {
    constexpr double largest_in_metres = 12;
    if (clip.units || (rig.size < largest_in_metres && distance < 100 * largest_in_metres))
        return describe_distance(distance, metres_per_unit(clip));
    return roughly(distance) + " units";
}

std::string Inspection::amount(const JointCurve& curve, double degrees) const {
    if (curve.kind == TrackKind::rotation) return roughly(degrees) + " degrees";
    if (curve.kind == TrackKind::scale) return roughly(2 * degrees) + "% in scale";
    return length(degrees * curve.degree * rig.joints[curve.entity].scale);
}

std::vector<Fault> blame_once(const Inspection& at, std::vector<Fault> faults) {
    std::ranges::stable_sort(
        faults, {}, [&](const Fault& each) { return std::pair(at.rig.joints[each.curve->entity].depth, -each.size); });
    std::vector<Fault> causes;
    for (Fault& fault : faults) {
        // A twitch above is answered below by a larger one. Noise is not.
        const double share = fault.frames.to > fault.frames.from + 8 ? 0.8 : 0.6;
        const auto cause = std::ranges::find_if(causes, [&](const Fault& each) {
            return overlap(each, fault) && at.rig.is_under(fault.curve->entity, each.curve->entity) &&
                   each.size > share * fault.size;
        });
        if (cause == causes.end()) {
            causes.push_back(std::move(fault));
        } else {
            absorb(fault, *cause);
        }
    }
    const std::size_t most_of_body = std::max<std::size_t>(5, at.motion.curves.size() * 2 / 5);
    std::vector<Fault> kept;
    while (!causes.empty()) {
        const Fault first = causes[0];
        // The stray first or last pose of several joints is one stray pose.
        const bool is_end_pose =
            first.frames.to > 0 ? first.frames.from + 1 == at.motion.frames() : at.check.id == "pop";
        const auto is_with_first = [&](const Fault& each) { return overlap(each, first); };
        // A finger's is the largest of all, and says the least.
        Fault whole = std::ranges::max(causes, {}, [&](const Fault& each) {
            return std::tuple(is_with_first(each), !names_minor_joint(at.rig.joints[each.curve->entity].name),
                              each.size);
        });
        for (const Fault& other : causes) {
            if (is_with_first(other)) absorb(other, whole);
        }
        const bool is_whole = is_end_pose || whole.with.size() >= most_of_body;
        causes.erase(causes.begin());
        if (is_whole) std::erase_if(causes, is_with_first);
        kept.push_back(is_whole ? whole : first);
    }
    std::ranges::stable_sort(kept, {}, [](const Fault& each) { return each.frames.from; });
    return kept;
}

void fold_tiny_joints(const Inspection& at, std::vector<Fault>& faults) {
    const auto is_tiny = [&](const Fault& fault) {
        const Joint& joint = at.rig.joints[fault.curve->entity];
        return fault.severity == Severity::warning && names_minor_joint(joint.name) && joint.reach < 0.15 * at.rig.size;
    };
    const auto count = static_cast<std::size_t>(std::ranges::count_if(faults, is_tiny));
    if (count <= 2) return;
    Fault largest = std::ranges::max(faults, {}, [&](const Fault& each) { return is_tiny(each) ? each.size : 0; });
    largest.more = count - 1;
    std::erase_if(faults, is_tiny);
    faults.push_back(std::move(largest));
}

std::string and_more(const Fault& fault) {
    return fault.more == 0 ? "" : fmt::format(" (and {} smaller ones on fingers, toes and the like)", fault.more);
}

std::string and_others(const Inspection& at, std::span<const EntityId> others) {
    if (others.empty()) return {};
    return others.size() == 1 ? ", as does " + at.name(others[0])
                              : fmt::format(", as do {} other joints", others.size());
}

double degrees_to_move(const Inspection& at, const JointCurve& curve, double share) {
    const Joint& joint = at.rig.joints[curve.entity];
    if (curve.kind == TrackKind::position) return share * at.rig.size / (curve.degree * joint.scale);
    const double reach = joint.reach > 0 ? joint.reach : at.rig.size / 4;
    return share * at.rig.size / reach * (curve.kind == TrackKind::scale ? 50 : 180 / portable::pi);
}

}  // namespace animstep
