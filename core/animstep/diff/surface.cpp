// Measures the meshes of two clips, and says what of them could not be compared.
#include <fmt/format.h>
#include <animstep/base/limits.hpp>
#include <animstep/base/text.hpp>
#include <animstep/diff/parts.hpp>
#include <animstep/measure/recentre.hpp>
#include <animstep/measure/surface_error.hpp>
#include <animstep/sequence/deform.hpp>

namespace animstep {

namespace {

std::vector<bool> ignored_entities(const Sequence& clip, const DiffOptions& options) {
    std::vector<bool> ignored(options.ignore.empty() ? 0 : clip.entities.size());
    for (EntityId entity = 0; entity < ignored.size(); ++entity) ignored[entity] = is_ignored(clip, entity, options);
    return ignored;
}

void list_unpaired(ClipDiff& diff) {
    std::map<std::string, std::array<std::size_t, 2>> by_mesh;
    const SurfacePairing& pairing = *diff.meshes;
    std::size_t compared = 0;
    for (std::size_t side = 0; side < 2; ++side) {
        for (std::size_t i = 0; i < pairing.fates[side].size(); ++i) {
            const Patch& patch = pairing.sides[side].patches[i];
            const PatchFate& fate = pairing.fates[side][i];
            if (fate.absent || fate.ignored) continue;
            if (side == 0) compared += fate.paired;
            if (fate.paired < patch.points) by_mesh[mesh_name(diff, side, i)][side] += patch.points - fate.paired;
        }
    }
    diff.evidence.count("vertices", compared);
    for (const auto& [name, unpaired] : by_mesh) {
        diff.evidence.skip(fmt::format("the mesh {} was remodelled: {} before and {} after have no partner",
                                       quote(name), counted(unpaired[0], "vertex", "vertices"), unpaired[1]));
    }
}

/// Nothing differs that could move a vertex, as between a clip and its golden on most days.
bool is_unchanged(const ClipDiff& diff) {
    const SurfacePairing& pairing = *diff.meshes;
    const auto is_same_anchor = [&](const PointPair& link) {
        const Anchor& ours = pairing.sides[0].anchors[link.expected];
        const Anchor& theirs = pairing.sides[1].anchors[link.actual];
        return ours.entity != no_entity && diff.match[ours.entity] == theirs.entity && ours.bind == theirs.bind;
    };
    return std::ranges::none_of(pairing.clusters, [](const PointCluster& cluster) { return cluster.links.empty(); }) &&
           std::ranges::all_of(pairing.linked, is_same_anchor) &&
           diff.before->timing.duration == diff.after->timing.duration &&
           has_same_motion(*diff.before, *diff.after, diff.match);
}

}  // namespace

std::string mesh_name(const ClipDiff& diff, std::size_t side, std::size_t patch) {
    const MeshPoints& mesh = diff.meshes->sides[side];
    const Entity& carrier = (side == 0 ? diff.before : diff.after)->entities[mesh.carrier_of(mesh.patches[patch])];
    const EntityId owner = diff.meshes->fates[side][patch].owner;
    return carrier.name.empty() && owner != no_entity ? diff.before->entities[owner].id : carrier.id;
}

void measure_surfaces(const Sampler& before, const Sampler& after, const DiffOptions& options, double noise,
                      SurfacePairings& pairings, ClipDiff& diff) {
    const Sequence& a = *diff.before;
    const Sequence& b = *diff.after;
    if (!options.surface || (!has_meshes(a) && !has_meshes(b))) return;
    if (!a.geometry || !b.geometry) {
        return diff.evidence.skip(
            fmt::format("the surface, since the file {} can't hold meshes; --no-surface asks for the joints alone",
                        a.geometry ? "after" : "before"));
    }
    for (const Sequence* side : {&a, &b}) {
        for (const std::string& reason : side->geometry->not_checked) diff.evidence.skip(reason);
        if (count_vertices(*side->geometry) > limits::measured_vertices)
            return diff.evidence.skip(
                fmt::format("the surface, which has more than the limit of {} vertices", limits::measured_vertices));
    }
    diff.meshes =
        pairings.find(a, b, {diff.match, {ignored_entities(a, options), ignored_entities(b, options)}, diff.tolerance});
    list_unpaired(diff);
    if (diff.meshes->pairs.empty()) return;
    if (is_unchanged(diff)) {
        for (const MeshInstance& instance : a.geometry->instances) diff.surface.by_pair.push_back({0, instance.entity});
        diff.surface.worst = diff.surface.by_pair[0];
        return;
    }
    const std::vector<Time> frames = options.rate ? compared_frames(diff, *options.rate) : std::vector<Time>{};
    diff.surface = surface_error(*diff.meshes, before, after, diff.tolerance, noise, frames);
    diff.surface.stretches = {};
}

}  // namespace animstep
