// Reports what changed in the meshes themselves, whatever the clip does with them.
#include <animstep/diff/parts.hpp>

namespace animstep {
namespace {

/// One version of a mesh, summed over its patches.
struct MeshTally {
    std::set<std::string> drawn_as;
    bool has_absent = false;
    bool has_present = false;
    std::size_t faces = 0;
    std::size_t unpaired = 0;
    std::size_t reweighted = 0;
    std::size_t unmatched = 0;
    std::size_t flipped = 0;
    std::size_t two_sided = 0;

    void add(const Patch& patch, const PatchFate& fate) {
        (fate.absent ? has_absent : has_present) = true;
        if (fate.absent) return;
        const Surface& surface = *patch.surface;
        const bool lines = !surface.segments.empty() && surface.segments[0][0] != surface.segments[0][1];
        drawn_as.insert(!surface.triangles.empty() ? "triangles" : lines ? "lines" : "points");
        const std::size_t listed = surface.triangles.size() + surface.segments.size();
        faces += listed > 0 ? listed : patch.points;
        unpaired += patch.points - fate.paired;
        reweighted += fate.reweighted;
        unmatched += fate.unmatched;
        flipped += fate.flipped;
        two_sided += fate.two_sided;
    }

    [[nodiscard]] std::string kinds() const { return join(std::vector(drawn_as.begin(), drawn_as.end()), " and "); }
};

/// Each completes "the mesh X".
std::vector<std::string> changes_to_faces(const MeshTally& before, const MeshTally& after) {
    std::vector<std::string> changes;
    if (before.unmatched + after.unmatched > 0) {
        const bool same_kinds = before.drawn_as == after.drawn_as || !before.has_present || !after.has_present;
        std::string& text = changes.emplace_back(
            same_kinds ? fmt::format("was remodelled: it lost {} of its {} {} and gained {}", before.unmatched,
                                     before.faces, (before.has_present ? before : after).kinds(), after.unmatched)
                       : fmt::format("was drawn as {} and is now drawn as {}", before.kinds(), after.kinds()));
        if (before.unpaired + after.unpaired > 0)
            text += fmt::format("; {} before and {} after have no partner",
                                counted(before.unpaired, "vertex", "vertices"), after.unpaired);
    }
    if (before.flipped > 0)
        changes.push_back(
            fmt::format("is inside out: {} of its {} triangles face the other way", before.flipped, before.faces));
    if (before.two_sided > 0)
        changes.push_back("is no longer double-sided in " + counted(before.two_sided, "triangle"));
    if (after.two_sided > 0) changes.push_back("is now double-sided in " + counted(after.two_sided, "triangle"));
    return changes;
}

}  // namespace

void compare_mesh_parts(const std::set<std::string>& blamed, std::vector<MorphMatch> morphs, ClipDiff& diff) {
    const auto report = [&](const std::string& name, std::string_view what, std::string_view before = "") {
        diff.changes.push_back({checks::surface, name, fmt::format("{}the mesh {} {}", before, quote(name), what)});
    };
    const SurfacePairing& pairing = *diff.meshes;
    std::map<std::string, std::array<MeshTally, 2>> meshes;
    std::map<EntityId, std::string> skinned_before;
    std::map<EntityId, bool> skinned_after;
    for (std::size_t side = 0; side < 2; ++side) {
        for (std::size_t i = 0; i < pairing.fates[side].size(); ++i) {
            const Patch& patch = pairing.sides[side].patches[i];
            const PatchFate& fate = pairing.fates[side][i];
            if (fate.ignored) continue;
            meshes[mesh_name(diff, side, i)][side].add(patch, fate);
            if (side == 1) skinned_after[fate.owner] |= patch.skinned;
            if (side == 0 && patch.skinned && !fate.absent) skinned_before.emplace(fate.owner, mesh_name(diff, 0, i));
        }
    }
    for (const auto& [name, sides] : meshes) {
        for (std::size_t side = 0; side < 2; ++side) {
            if (sides[side].has_absent)
                report(name, side == 0 ? "has vanished" : "is new", sides[side].has_present ? "part of " : "");
        }
        for (const std::string& change : changes_to_faces(sides[0], sides[1])) report(name, change);
        if (sides[0].reweighted > 0 && !blamed.contains(name))
            report(name, "has other skin weights on " + counted(sides[0].reweighted, "vertex", "vertices"));
    }
    for (const auto& [owner, name] : skinned_before) {
        if (skinned_after.contains(owner) && !skinned_after[owner] && !blamed.contains(name))
            report(name, "is no longer skinned");
    }
    constexpr std::size_t most_listed = 4;
    for (MorphMatch& match : morphs) {
        if (match.changes.empty() || blamed.contains(match.mesh)) continue;
        if (const std::size_t count = match.changes.size(); count > most_listed) {
            match.changes.resize(most_listed - 1);
            match.changes.push_back(fmt::format("and {} more", count - match.changes.size()));
        }
        report(match.mesh, "has other morph targets: " + join(match.changes, ", "));
    }
}

}  // namespace animstep
