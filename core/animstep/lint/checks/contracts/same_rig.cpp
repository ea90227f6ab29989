// Files that should share a skeleton and don't.
#include <animstep/lint/checks/inspection.hpp>
#include <animstep/lint/sets.hpp>

namespace animstep {
namespace {

/// A joint, and what is wrong with it.
using RigDifference = std::pair<std::string, std::string>;

std::vector<RigDifference> rig_differences(const RigOutline& usual, const RigOutline& rig, double percent) {
    std::vector<RigDifference> found;
    for (const auto& [name, bone] : usual.bones) {
        const auto own = rig.bones.find(name);
        if (own == rig.bones.end()) {
            found.emplace_back(name, "is missing");
        } else if (own->second.parent != bone.parent) {
            found.emplace_back(
                name, fmt::format("hangs from {} and not from {}", quote(own->second.parent), quote(bone.parent)));
        } else if (bone.length > 0 && own->second.length > 0 &&
                   100 * std::abs(own->second.length / bone.length - 1) > percent) {
            found.emplace_back(name,
                               fmt::format("is {:.3g} times as far from its parent", own->second.length / bone.length));
        }
    }
    for (const auto& [name, bone] : rig.bones) {
        if (!usual.bones.contains(name)) found.emplace_back(name, "is extra");
    }
    return found;
}

bool are_related(const RigOutline& a, const RigOutline& b) {
    const auto shared = static_cast<std::size_t>(
        std::ranges::count_if(a.bones, [&](const auto& bone) { return b.bones.contains(bone.first); }));
    return shared >= 5 && 4 * shared >= 3 * std::max(a.bones.size(), b.bones.size());
}

}  // namespace

RigOutline outline_rig(const Sequence& clip) {
    const Sequence& scene = scenes_of(clip)[0];
    const LintRig rig = make_rig(scene, {});
    const bool has_bones = std::ranges::any_of(rig.joints, &Joint::is_bone);
    // One file of a set often has the mesh, and the others only the skeleton.
    const auto counts = [&](EntityId entity) {
        if (entity == no_entity) return false;
        const Joint& joint = rig.joints[entity];
        return !has_bones ||
               (joint.is_bone && (rig.hips == no_entity || entity == rig.hips || !rig.is_under(rig.hips, entity)));
    };
    RigOutline outline{clip.file};
    for (EntityId entity = 0; entity < rig.joints.size(); ++entity) {
        if (!counts(entity)) continue;
        const EntityId parent = scene.entities[entity].parent;
        RigOutline::Bone& bone =
            outline
                .bones[scene.entities[entity].name.empty() ? scene.entities[entity].id : scene.entities[entity].name];
        if (!counts(parent)) continue;
        const double length = distance_between(rig.joints[entity].rest[3], rig.joints[parent].rest[3]);
        bone = {scene.entities[parent].name, length > 0.005 * rig.size ? length * metres_per_unit(scene) : 0};
    }
    return outline;
}

Verdict check_same_rig(std::span<const RigOutline> rigs, bool required, const LintSettings& settings) {
    const LintCheck& check = find_lint_check("same-rig");
    Verdict verdict;
    if (!is_selected(check, settings)) return verdict;
    if (rigs.size() < 2) {
        if (required)
            verdict.evidence.skip("same-rig: there is only one file, and so nothing to compare its rig with",
                                  checks::not_judged);
        return verdict;
    }
    const double percent = plain_limit(check, settings);
    std::vector<std::vector<const RigOutline*>> kinds;
    for (const RigOutline& rig : rigs) {
        const auto kind = std::ranges::find_if(
            kinds, [&](const auto& each) { return rig_differences(*each[0], rig, percent).empty(); });
        (kind == kinds.end() ? kinds.emplace_back() : *kind).push_back(&rig);
    }
    std::ranges::stable_sort(kinds, std::greater<>(), [](const auto& each) { return each.size(); });
    for (auto kind = kinds.begin() + 1; kind != kinds.end(); ++kind) {
        const auto usual = std::find_if(
            kinds.begin(), kind, [&](const auto& each) { return required || are_related(*each[0], *kind->front()); });
        if (usual == kind) continue;
        for (const RigOutline* rig : *kind) {
            const std::vector<RigDifference> found = rig_differences(*usual->front(), *rig, percent);
            if (found.empty()) continue;
            Finding finding{
                check.check, found[0].first,
                fmt::format("the rig is not that of {}: {} {}{}; export both from one skeleton",
                            quote(usual->front()->file), quote(found[0].first), found[0].second,
                            found.size() > 1 ? fmt::format(", and {}", counted(found.size() - 1, "other joint differs",
                                                                               "other joints differ"))
                                             : "")};
            finding.where = {rig->file};
            if (!required) finding.severity = Severity::note;
            add_lint_finding(std::move(finding), settings, verdict);
        }
    }
    verdict.evidence.judged = required;
    verdict.evidence.count("rigs", required ? rigs.size() : 0);
    return verdict;
}

}  // namespace animstep
