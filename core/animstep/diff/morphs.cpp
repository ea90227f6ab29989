// Pairs morph targets by their shapes, so that their weights can be compared in any order, and says which changed.
#include <animstep/diff/parts.hpp>

namespace animstep {
namespace {

/// What a target does to one pair of points, in the world's lengths. A new rest pose turns the first of these, and new
/// axes for the mesh turn the second, so either may show that it is the same.
struct MorphOffset {
    std::size_t pair = 0;
    Vec3 placed{0};
    Vec3 stored{0};
};

struct MorphTarget {
    std::optional<std::string> name;
    float full_at = 1;
    std::vector<MorphOffset> offsets;  ///< by pair
    std::optional<std::size_t> partner;
};

using MorphTargets = std::vector<MorphTarget>;

/// Whether both files have the very same targets on the very same points, as on most days.
bool has_untouched_targets(const SurfacePairing& pairing) {
    const auto& [a, b] = pairing.sides;
    const auto names_of = [](const Patch& patch) { return patch.surface->morph_names; };
    return a.offsets == b.offsets && a.rest == b.rest &&
           std::ranges::equal(a.patches, b.patches, {}, names_of, names_of) &&
           std::ranges::equal(a.points, b.points, {}, &MeshPoint::offsets, &MeshPoint::offsets) &&
           std::ranges::all_of(pairing.pairs, [](const PointPair& pair) { return pair.expected == pair.actual; });
}

void list_targets(const Surface& surface, MorphTargets& targets) {
    for (std::size_t shape = targets.size(); shape < surface.morphs.size(); ++shape)
        targets.push_back({surface.morph_names ? std::optional((*surface.morph_names)[shape]) : std::nullopt,
                           surface.stages.empty() ? 1 : surface.stages[shape].full_at});
}

void add_offsets(const MeshPoints& mesh, std::uint32_t point, std::size_t pair, MorphTargets& targets) {
    const Patch& patch = mesh.patch_of(point);
    const auto scale = static_cast<float>(distance_between(mesh.rest[mesh.influences_of(point)[0].joint][0], {}));
    for (const auto& [shape, by] : mesh.offsets_of(point))
        targets[shape - patch.first_shape].offsets.push_back({pair, mesh.placed_offset(point, by), by * scale});
}

/// How far apart two targets put a vertex at a weight of 1. It stops once that is more than `enough`.
double targets_apart(const MorphTarget& a, const MorphTarget& b, double enough = std::numeric_limits<double>::max()) {
    double placed = 0;
    double stored = 0;
    auto ours = a.offsets.begin();
    auto theirs = b.offsets.begin();
    while ((ours != a.offsets.end() || theirs != b.offsets.end()) && std::min(placed, stored) <= enough) {
        const bool in_ours = theirs == b.offsets.end() || (ours != a.offsets.end() && ours->pair <= theirs->pair);
        const bool in_theirs = !in_ours || (theirs != b.offsets.end() && ours->pair == theirs->pair);
        const MorphOffset x = in_ours ? *ours++ : MorphOffset{};
        const MorphOffset y = in_theirs ? *theirs++ : MorphOffset{};
        placed = std::max(placed, distance_between(x.placed, y.placed));
        stored = std::max(stored, distance_between(x.stored, y.stored));
    }
    return std::min(placed, stored);
}

/// Those that kept their place go first, so that two of one shape aren't crossed.
template <class Fits>
void pair_targets(MorphTargets& ours, MorphTargets& theirs, const Fits& fits) {
    for (std::size_t turn = 0; turn < theirs.size(); ++turn) {
        for (std::size_t i = 0; i < ours.size(); ++i) {
            const std::size_t k = (i + turn) % theirs.size();
            if (ours[i].partner || theirs[k].partner || !fits(i, k)) continue;
            ours[i].partner = k;
            theirs[k].partner = i;
        }
    }
}

/// A target that moves nothing may come and go. A game finds one with no name by its index.
std::vector<std::string> changes_to_targets(const MorphTargets& ours, const MorphTargets& theirs, bool keyed,
                                            const ClipDiff& diff) {
    const auto is_named = [](const MorphTarget& target) { return target.name && !target.name->empty(); };
    const auto label = [&](const MorphTargets& all, std::size_t i) {
        return is_named(all[i]) ? quote(all[i].name.value_or("")) : fmt::format("target {}", i);
    };
    const auto moves = [&](const MorphTarget& target) {
        return targets_apart(target, {}, diff.tolerance) > diff.tolerance;
    };
    std::vector<std::string> changes;
    for (std::size_t i = 0; i < ours.size(); ++i) {
        const std::optional<std::size_t> k = ours[i].partner;
        if (!k) {
            if (moves(ours[i])) changes.push_back(label(ours, i) + " is gone");
        } else if (const double apart = targets_apart(ours[i], theirs[*k]); apart > diff.tolerance) {
            changes.push_back(fmt::format("{} changed by {}", label(ours, i), describe_distance(apart, diff.metres)));
        } else if (std::abs(ours[i].full_at - theirs[*k].full_at) > default_value_tolerance) {
            changes.push_back(fmt::format("{} is now fully on at {}", label(ours, i), theirs[*k].full_at));
        } else if (is_named(ours[i]) ? theirs[*k].name && theirs[*k].name != ours[i].name
                                     : ours[i].name && i != k && !keyed && moves(ours[i])) {
            changes.push_back(fmt::format("{} is now {}", label(ours, i), label(theirs, *k)));
        }
    }
    for (std::size_t k = 0; k < theirs.size(); ++k) {
        if (!theirs[k].partner && moves(theirs[k])) changes.push_back(label(theirs, k) + " is new");
    }
    return changes;
}

void match_targets(MorphTargets& ours, MorphTargets& theirs, const ClipDiff& diff, MorphMatch& match) {
    const double size = diff.meshes->sides[0].size;
    const double slack = std::min(diff.tolerance, size / 2000) + size * 1e-6;
    const auto same_name = [&](std::size_t i, std::size_t k) {
        return ours[i].name && !ours[i].name->empty() && ours[i].name == theirs[k].name;
    };
    const auto same_shape = [&](std::size_t i, std::size_t k) {
        return targets_apart(ours[i], theirs[k], slack) <= slack;
    };
    const auto within_tolerance = [&](std::size_t i, std::size_t k) {
        return targets_apart(ours[i], theirs[k], diff.tolerance) <= diff.tolerance;
    };
    pair_targets(ours, theirs, [&](std::size_t i, std::size_t k) { return same_name(i, k) && within_tolerance(i, k); });
    pair_targets(ours, theirs, same_shape);

    const std::size_t weights = diff.before->entities[match.carriers.expected].weights.size();
    if (weights == diff.after->entities[match.carriers.actual].weights.size()) {
        std::vector<std::size_t> order;
        for (std::size_t i = 0; i < weights; ++i) {
            // In-between shapes aren't one to a weight, so those weights keep their order.
            const std::optional<std::size_t> k = ours.size() == weights ? ours[i].partner : i;
            if (k && *k < weights) order.push_back(*k);
        }
        if (order.size() == weights) match.targets = std::move(order);
    }

    pair_targets(ours, theirs, same_name);
    pair_targets(ours, theirs, within_tolerance);
    if (ours.size() == theirs.size()) pair_targets(ours, theirs, std::equal_to<>());
    const bool keyed = std::ranges::any_of(diff.before->tracks, [&](const Track& track) {
        return track.kind == TrackKind::weights && track.target == match.carriers.expected && track.plays();
    });
    match.changes = changes_to_targets(ours, theirs, keyed, diff);
}

}  // namespace

std::vector<MorphMatch> match_morphs(const ClipDiff& diff) {
    if (!diff.meshes || diff.meshes->sides[0].shapes + diff.meshes->sides[1].shapes == 0) return {};
    const auto& [a, b] = diff.meshes->sides;
    const bool untouched = has_untouched_targets(*diff.meshes);
    struct Mesh {
        MorphMatch match;
        MorphTargets ours;
        MorphTargets theirs;
    };
    std::map<std::pair<EntityId, EntityId>, Mesh> meshes;  // by carriers
    for (std::size_t i = 0; i < diff.meshes->pairs.size(); ++i) {
        const PointPair& pair = diff.meshes->pairs[i];
        const Patch& ours = a.patch_of(pair.expected);
        const Patch& theirs = b.patch_of(pair.actual);
        if (ours.surface->morphs.empty() && theirs.surface->morphs.empty()) continue;
        Mesh& mesh = meshes[{a.carrier_of(ours), b.carrier_of(theirs)}];
        if (mesh.match.mesh.empty())
            mesh.match = {.carriers = {a.carrier_of(ours), b.carrier_of(theirs)},
                          .mesh = mesh_name(diff, 0, a.points[pair.expected].patch)};
        if (diff.surface.by_pair[ours.instance].distance > diff.tolerance) mesh.match.within_tolerance = false;
        list_targets(*ours.surface, mesh.ours);
        list_targets(*theirs.surface, mesh.theirs);
        if (untouched) continue;
        add_offsets(a, pair.expected, i, mesh.ours);
        add_offsets(b, pair.actual, i, mesh.theirs);
    }
    std::vector<MorphMatch> matches;
    for (auto& [carriers, mesh] : meshes) {
        match_targets(mesh.ours, mesh.theirs, diff, mesh.match);
        matches.push_back(std::move(mesh.match));
    }
    return matches;
}

}  // namespace animstep
