#include <animstep/lint/checks/inspection.hpp>

namespace animstep {
namespace {

constexpr std::size_t most_faults = 12;     // of one check in one clip
constexpr std::size_t most_weighed = 2000;  // so that a long take of noise costs no more than a short one

bool overlap(const Fault& a, const Fault& b) { return a.frames.from <= b.frames.to && b.frames.from <= a.frames.to; }

void absorb(const Fault& other, Fault& into) {
    into.visibility = std::max(into.visibility, other.visibility);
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

Finding& Inspection::add_fault(const Fault& fault, std::string message) {
    return rank_by(fault.visibility,
                   add_at(fault.curve->entity, fault.frames.from, fault.size, std::move(message), fault.curve->track));
}

std::optional<std::string> Inspection::named_as(Hint hint) const {
    const Words own(clip.name);
    if (own.has(hint) || own.has(Hint::cycle) || norms.clips > 1) return own.find(hint);
    // "Hero@Walk.fbx" is named by what follows the character.
    return Words(std::string_view(clip.file).substr(clip.file.find_last_of("/\\@") + 1)).find(hint);
}

void Inspection::excuse_by_name(Hint hint, Finding& finding) const {
    if (const auto word = named_as(hint); word && !has_own_limit() && finding.severity != Severity::note)
        excuse(fmt::format("the name has {}", quote(*word)), finding);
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

Finding& rank_by(double visibility, Finding& finding) {
    finding.excess = std::min(visibility, 1e6);
    if (visibility < threshold::plain)
        finding.severity = std::min(finding.severity, visibility < 1 ? Severity::note : Severity::warning);
    return finding;
}

void excuse(std::string_view reason, Finding& finding) {
    finding.severity = Severity::note;
    finding.message =
        fmt::format("{}; taken as meant, since {}", finding.message.substr(0, finding.message.rfind("; ")), reason);
}

std::vector<Fault> blame_once(const Inspection& at, std::vector<Fault> faults) {
    std::ranges::stable_sort(faults, std::greater<>(), &Fault::visibility);
    faults.resize(std::min(faults.size(), most_weighed));
    std::ranges::stable_sort(faults, std::greater<>(), &Fault::moves);
    const auto fold = [&](const auto& belong_together) {
        std::vector<Fault> causes;
        for (const Fault& fault : faults) {
            const auto cause = std::ranges::find_if(
                causes, [&](const Fault& each) { return overlap(each, fault) && belong_together(each, fault); });
            cause == causes.end() ? causes.push_back(fault) : absorb(fault, *cause);
        }
        faults = std::move(causes);
    };
    fold([&](const Fault& a, const Fault& b) {
        return at.rig.is_under(a.curve->entity, b.curve->entity) || at.rig.is_under(b.curve->entity, a.curve->entity);
    });
    fold([&](const Fault& a, const Fault& b) {
        return at.rig.joints[a.curve->entity].twin == b.curve->entity ||
               a.with.size() + b.with.size() >= threshold::figure_joints ||
               (a.frames.from == b.frames.from && a.frames.to == b.frames.to &&
                a.frames.to - a.frames.from < threshold::twitch);
    });
    std::ranges::stable_sort(faults, std::greater<>(), &Fault::visibility);
    faults.resize(std::min(faults.size(), most_faults));
    std::ranges::stable_sort(faults, {}, [](const Fault& each) { return each.frames.from; });
    return faults;
}

std::string and_others(const Inspection& at, std::span<const EntityId> others) {
    if (others.empty()) return {};
    return others.size() == 1 ? ", as does " + at.name(others[0])
                              : fmt::format(", as do {} other joints", others.size());
}

}  // namespace animstep
