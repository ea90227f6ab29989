// Optimisers add, move and scale the nodes that meshes hang from. Such a node is judged by where its mesh ends up.
#include <algorithm>
#include <animstep/diff/parts.hpp>

namespace animstep {

namespace {

/// What is known of the meshes at and below an entity.
struct Load {
    bool any = false;
    bool only_meshes = true;
    bool skinned = true;
    bool within_tolerance = true;
    bool placed_alike = true;
};

/// A joint, a camera, a shape or a bare locator matters for itself.
std::vector<Load> own_loads(const Sequence& clip) {
    std::vector<Load> loads(clip.entities.size());
    for (const Skin& skin : clip.geometry->skins) {
        for (const EntityId joint : skin.joints) loads[joint].only_meshes = false;
    }
    for (EntityId index = 0; index < loads.size(); ++index) {
        const Entity& entity = clip.entities[index];
        if (entity.fov || !entity.lens.empty() || (entity.shape != Shape::joint && entity.shape != Shape::none))
            loads[index].only_meshes = false;
        if (entity.follow != no_entity) loads[entity.follow].only_meshes = false;
    }
    for (const Track& track : clip.tracks) {
        for (const EntityId entity : track.entities) {
            if (entity != no_entity) loads[entity].only_meshes = false;
        }
    }
    return loads;
}

void add_meshes(const ClipDiff& diff, std::size_t side, std::vector<Load>& loads) {
    const SurfacePairing& pairing = *diff.meshes;
    const auto& [a, b] = pairing.sides;
    const MeshPoints& mesh = pairing.sides[side];
    for (std::size_t i = 0; i < mesh.patches.size(); ++i) {
        Load& load = loads[mesh.carrier_of(mesh.patches[i])];
        const PatchFate& fate = pairing.fates[side][i];
        load.any = true;
        load.only_meshes = load.only_meshes && !fate.absent && (fate.paired > 0 || mesh.patches[i].skinned);
        load.skinned = load.skinned && mesh.patches[i].skinned;
    }
    for (const PointCluster& cluster : pairing.clusters) {
        for (const PointPair& pair : std::span(pairing.pairs).subspan(cluster.first, cluster.count)) {
            Load& load =
                loads[mesh.carrier_of(mesh.patches[mesh.points[side == 0 ? pair.expected : pair.actual].patch])];
            load.within_tolerance =
                load.within_tolerance && diff.surface.by_pair[cluster.instance].distance <= diff.tolerance;
            load.placed_alike =
                load.placed_alike && distance_between(a.points[pair.expected].placed, b.points[pair.actual].placed) <=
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
    const Sequence& clip = side == 0 ? *diff.before : *diff.after;
    std::vector<Carrying> carrying(clip.entities.size());
    if (!diff.meshes) return carrying;
    std::vector<Load> loads = own_loads(clip);
    add_meshes(diff, side, loads);
    const std::vector<EntityId> order = rest_hierarchy(clip).order;
    for (auto entity = order.rbegin(); entity != order.rend(); ++entity) {
        const Load& load = loads[*entity];
        const bool only_meshes = load.only_meshes && load.any;
        const EntityId other = side == 0 ? diff.match[*entity] : no_entity;
        const bool made_up_for =
            load.placed_alike && (side == 1 || (other != no_entity && has_other_frame(diff, *entity, other)));
        carrying[*entity] = {only_meshes, only_meshes && (load.skinned || load.within_tolerance || made_up_for)};
        if (clip.entities[*entity].parent == no_entity) continue;
        Load& above = loads[clip.entities[*entity].parent];
        above = {true, above.only_meshes && only_meshes, above.skinned && load.skinned,
                 above.within_tolerance && load.within_tolerance, above.placed_alike && load.placed_alike};
    }
    return carrying;
}

}  // namespace animstep
