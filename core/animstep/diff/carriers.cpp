// Optimisers add, move and scale the nodes that meshes hang from. Such a node is judged by where its mesh ends up.
#include <algorithm>
#include <animstep/diff/parts.hpp>

namespace animstep {

namespace {

/// What is known of the meshes at and below an entity.
struct MeshesBelow {
    bool any = false;
    bool only_meshes = true;
    bool skinned = true;
    bool within_tolerance = true;
    bool placed_alike = true;
};

/// A joint, a camera, a shape or a bare locator matters for itself.
std::vector<MeshesBelow> entities_that_matter(const Sequence& clip) {
    std::vector<MeshesBelow> below(clip.entities.size());
    for (const Skin& skin : clip.geometry->skins) {
        for (const EntityId joint : skin.joints) below[joint].only_meshes = false;
    }
    for (EntityId index = 0; index < below.size(); ++index) {
        const Entity& entity = clip.entities[index];
        if (entity.fov || !entity.lens.empty() || (entity.shape != Shape::joint && entity.shape != Shape::none))
            below[index].only_meshes = false;
        if (entity.follow != no_entity) below[entity.follow].only_meshes = false;
    }
    for (const Track& track : clip.tracks) {
        for (const EntityId entity : track.entities) {
            if (entity != no_entity) below[entity].only_meshes = false;
        }
    }
    return below;
}

void add_meshes(const ClipDiff& diff, std::size_t side, std::vector<MeshesBelow>& below) {
    const SurfacePairing& pairing = *diff.meshes;
    const auto& [a, b] = pairing.sides;
    const MeshPoints& mesh = pairing.sides[side];
    for (std::size_t i = 0; i < mesh.patches.size(); ++i) {
        MeshesBelow& meshes = below[mesh.carrier_of(mesh.patches[i])];
        const PatchFate& fate = pairing.fates[side][i];
        meshes.any = true;
        meshes.only_meshes = meshes.only_meshes && !fate.absent && (fate.paired > 0 || mesh.patches[i].skinned);
        meshes.skinned = meshes.skinned && mesh.patches[i].skinned;
    }
    for (const PointCluster& cluster : pairing.clusters) {
        for (const PointPair& pair : pairing.pairs_in(cluster)) {
            MeshesBelow& meshes = below[mesh.carrier_of(mesh.patch_of(pair.on(side)))];
            meshes.within_tolerance =
                meshes.within_tolerance && diff.surface.by_pair[cluster.instance].distance <= diff.tolerance;
            meshes.placed_alike =
                meshes.placed_alike && distance_between(a.points[pair.expected].placed, b.points[pair.actual].placed) <=
                                           std::max(diff.tolerance, a.size / 1000);
        }
    }
}

/// Quantising changes a node's scale, and a new pivot its position. The vertices may make up for either.
bool has_other_frame(const ClipDiff& diff, EntityId ours, EntityId theirs) {
    const Transform& before = diff.before->entities[ours].rest;
    const Transform& after = diff.after->entities[theirs].rest;
    const auto is_keyed = [](const Sequence& clip, EntityId entity) {
        return std::ranges::any_of(
            clip.tracks, [&](const Track& track) { return track.target == entity && moves_entity(track.kind); });
    };
    return before.scale != after.scale ||
           (before != after && !is_keyed(*diff.before, ours) && !is_keyed(*diff.after, theirs));
}

}  // namespace

std::vector<Carrying> carrying_of(const ClipDiff& diff, std::size_t side) {
    const Sequence& clip = diff.clip(side);
    std::vector<Carrying> carrying(clip.entities.size());
    if (!diff.meshes) return carrying;
    std::vector<MeshesBelow> below = entities_that_matter(clip);
    add_meshes(diff, side, below);
    const std::vector<EntityId> order = rest_hierarchy(clip).order;
    for (auto entity = order.rbegin(); entity != order.rend(); ++entity) {
        const MeshesBelow& meshes = below[*entity];
        const bool only_meshes = meshes.only_meshes && meshes.any;
        const EntityId other = side == 0 ? diff.match[*entity] : no_entity;
        const bool made_up_for =
            meshes.placed_alike && (side == 1 || (other != no_entity && has_other_frame(diff, *entity, other)));
        carrying[*entity] = {only_meshes, only_meshes && (meshes.skinned || meshes.within_tolerance || made_up_for)};
        if (clip.entities[*entity].parent == no_entity) continue;
        MeshesBelow& above = below[clip.entities[*entity].parent];
        above = {true, above.only_meshes && only_meshes, above.skinned && meshes.skinned,
                 above.within_tolerance && meshes.within_tolerance, above.placed_alike && meshes.placed_alike};
    }
    return carrying;
}

}  // namespace animstep
