// Pairs morph targets by their shapes, so that their weights can be compared in any order.
#include <animstep/diff/parts.hpp>
#include <set>

namespace animstep {

namespace {

Vec3 offset_of(const MeshPoints& mesh, std::uint32_t point, std::size_t target) {
    const std::size_t shape = mesh.patches[mesh.points[point].patch].first_shape + target;
    const std::span<const kernels::Offset> offsets = mesh.offsets_of(point);
    const auto found = std::ranges::lower_bound(offsets, shape, {}, &kernels::Offset::shape);
    return found != offsets.end() && found->shape == shape ? mesh.placed_offset(point, found->by) : Vec3(0);
}

std::optional<std::vector<std::size_t>> match_targets(const SurfacePairing& pairing, std::span<const PointPair> pairs,
                                                      std::size_t count, double slack) {
    const auto has_same_shape = [&](std::size_t ours, std::size_t theirs) {
        return std::ranges::all_of(pairs, [&](const PointPair& pair) {
            return distance_between(offset_of(pairing.sides[0], pair.expected, ours),
                                    offset_of(pairing.sides[1], pair.actual, theirs)) <= slack;
        });
    };
    std::vector<std::size_t> targets(count, count);
    std::vector<bool> taken(count);
    // Those that kept their place go first, so that two of one shape aren't crossed.
    for (std::size_t turn = 0; turn < count; ++turn) {
        for (std::size_t ours = 0; ours < count; ++ours) {
            const std::size_t theirs = (ours + turn) % count;
            if (targets[ours] != count || taken[theirs] || !has_same_shape(ours, theirs)) continue;
            targets[ours] = theirs;
            taken[theirs] = true;
        }
    }
    return std::ranges::count(targets, count) == 0 ? std::optional(targets) : std::nullopt;
}

}  // namespace

std::vector<MorphMatch> match_morphs(const ClipDiff& diff) {
    if (!diff.meshes || diff.meshes->sides[0].shapes == 0) return {};
    const SurfacePairing& pairing = *diff.meshes;
    const auto& [a, b] = pairing.sides;
    std::set<EntityId> partly_paired;
    for (std::size_t i = 0; i < a.patches.size(); ++i) {
        if (pairing.fates[0][i].paired < a.patches[i].points) partly_paired.insert(a.carrier_of(a.patches[i]));
    }
    std::map<std::pair<EntityId, EntityId>, std::vector<PointPair>> moving;
    std::map<std::pair<EntityId, EntityId>, MorphMatch> matches;
    std::set<EntityId> staged;
    for (const PointPair& pair : pairing.pairs) {
        const Patch& ours = a.patches[a.points[pair.expected].patch];
        const std::pair carriers(a.carrier_of(ours), b.carrier_of(b.patches[b.points[pair.actual].patch]));
        if (ours.surface->morphs.empty() || partly_paired.contains(carriers.first)) continue;
        MorphMatch& match = matches.try_emplace(carriers, MorphMatch{{carriers.first, carriers.second}}).first->second;
        match.within_tolerance =
            match.within_tolerance && diff.surface.by_pair[ours.instance].distance <= diff.tolerance;
        if (ours.surface->stages.size() > diff.before->entities[carriers.first].weights.size())
            staged.insert(carriers.first);
        if (!a.offsets_of(pair.expected).empty() || !b.offsets_of(pair.actual).empty())
            moving[carriers].push_back(pair);
    }
    std::vector<MorphMatch> result;
    for (auto& [carriers, match] : matches) {
        const std::size_t count = diff.before->entities[carriers.first].weights.size();
        if (count == diff.after->entities[carriers.second].weights.size()) {
            // In-between shapes aren't one to a weight, so those weights keep their order.
            match.targets = match_targets(
                pairing, staged.contains(carriers.first) ? std::span<const PointPair>() : moving[carriers], count,
                std::min(diff.tolerance, a.size / 2000) + a.size * 1e-6);
        }
        result.push_back(match);
    }
    return result;
}

}  // namespace animstep
