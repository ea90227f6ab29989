// Measures the meshes of two clips, and says what of them could not be compared.
#include <animstep/base/digest.hpp>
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

/// Of all that shapes the surface, as a golden stores it: with no weight or offset of 0.
std::uint64_t digest_of(const Surface& surface) {
    Digest digest;
    for (const Vec3& position : surface.positions) digest.add(position + Vec3(0));  // -0 becomes 0
    for (const Triangle& triangle : surface.triangles) digest.add(triangle.corners);
    digest.add_all<Segment>(surface.segments);
    digest.add(surface.sides == Sides::both);
    for (std::size_t i = 0; i < surface.influences.size(); ++i) {
        if (surface.influences[i].weight == 0) continue;
        digest.add<std::uint64_t>(i / surface.influences_each);
        digest.add(surface.influences[i]);
    }
    for (std::size_t shape = 0; shape < surface.morphs.size(); ++shape) {
        digest.add_text(surface.morph_names ? (*surface.morph_names)[shape] : "");
        for (std::uint32_t vertex = 0; vertex < surface.morphs[shape].size(); ++vertex) {
            if (surface.morphs[shape][vertex] == Vec3(0)) continue;
            digest.add(vertex);
            digest.add(surface.morphs[shape][vertex] + Vec3(0));
        }
    }
    digest.add_all<MorphStage>(surface.stages);
    return digest.value;
}

std::vector<MeshDigest> digests_of(const Sequence& clip) {
    const Geometry& geometry = *clip.geometry;
    const auto add_matrix = [](const Affine& matrix, Digest& digest) { digest.add(matrix + Affine(0)); };
    std::vector<Digest> meshes(geometry.meshes.size());
    for (std::size_t i = 0; i < meshes.size(); ++i) {
        for (const Surface& surface : geometry.meshes[i]) meshes[i].add(digest_of(surface));
    }
    std::vector<Digest> skins(geometry.skins.size());
    for (std::size_t i = 0; i < skins.size(); ++i) {
        for (const EntityId joint : geometry.skins[i].joints) skins[i].add_text(clip.entities[joint].id);
        for (const Affine& bind : geometry.skins[i].inverse_binds) add_matrix(bind, skins[i]);
    }
    std::vector<MeshDigest> digests;
    for (const MeshInstance& instance : geometry.instances) {
        Digest digest = meshes[instance.mesh];
        if (instance.skin) digest.add(skins[*instance.skin]);
        add_matrix(instance.placement, digest);
        digests.push_back({instance.entity, std::to_string(digest.value)});
    }
    return digests;
}

void compare_digests(const std::array<std::vector<MeshDigest>, 2>& digests, std::string_view why,
                     const DiffOptions& options, ClipDiff& diff) {
    std::map<std::string, std::array<std::multiset<std::string>, 2>> by_name;
    for (std::size_t side = 0; side < 2; ++side) {
        for (const auto& [entity, digest] : digests[side]) {
            if (!is_ignored(diff.clip(side), entity, options))
                by_name[latest_id(diff, side, entity)][side].insert(digest);
        }
    }
    for (const auto& [name, sides] : by_name) {
        if (sides[0] != sides[1])
            diff.changes.push_back(
                {checks::surface, name, fmt::format("the mesh {} is stored otherwise, and {}", quote(name), why)});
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
    const Entity& carrier = diff.clip(side).entities[mesh.carrier_of(mesh.patches[patch])];
    const EntityId owner = diff.meshes->fates[side][patch].owner;
    return carrier.name.empty() && owner != no_entity ? diff.before->entities[owner].id : carrier.id;
}

void measure_surfaces(const Motions& motions, const DiffOptions& options, SurfacePairings& pairings, ClipDiff& diff) {
    const Sequence& a = *diff.before;
    const Sequence& b = *diff.after;
    if (!options.surface || (!has_meshes(a) && !has_meshes(b))) return;
    if (!a.geometry || !b.geometry) {
        return diff.evidence.skip(
            fmt::format("the surface, since the file {} can't hold meshes; --no-surface asks for the joints alone",
                        a.geometry ? "after" : "before"));
    }
    compare_digests({a.geometry->unread, b.geometry->unread}, "can't be read to tell how", options, diff);
    const bool first_fits = note_unmeasured(*a.geometry, diff.evidence);
    if (!note_unmeasured(*b.geometry, diff.evidence) || !first_fits)
        return compare_digests({digests_of(a), digests_of(b)}, "there are too many vertices to tell how", options,
                               diff);
    diff.meshes =
        pairings.find(a, b, {diff.match, {ignored_entities(a, options), ignored_entities(b, options)}, diff.tolerance});
    for (const PatchFate& fate : diff.meshes->fates[0]) {
        if (!fate.absent && !fate.ignored) diff.evidence.count("vertices", fate.paired);
    }
    if (diff.meshes->pairs.empty()) return;
    if (is_unchanged(diff)) {
        for (const MeshInstance& instance : a.geometry->instances) diff.surface.by_pair.push_back({0, instance.entity});
        diff.surface.worst = diff.surface.by_pair[0];
        return;
    }
    const std::vector<Time> frames = options.rate ? compared_frames(diff, *options.rate) : std::vector<Time>{};
    diff.surface = surface_error(*diff.meshes, motions.before, motions.after, diff.tolerance, motions.noise, frames);
    diff.surface.stretches = {};
}

}  // namespace animstep
