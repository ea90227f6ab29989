// Groups paired points by mesh, joint and place, so that most need not be posed one by one.
#include <algorithm>
#include <animstep/measure/surface_pairing.hpp>

namespace animstep {

namespace {

constexpr std::size_t largest_cluster = 32;

/// Whether only their anchors' matrices can part the two points.
bool differs_only_in_anchors(const SurfacePairing& pairing, const PointPair& pair) {
    const auto& [a, b] = pairing.sides;
    return a.points[pair.expected].position == b.points[pair.actual].position && a.offsets_of(pair.expected).empty() &&
           b.offsets_of(pair.actual).empty() &&
           std::ranges::equal(a.influences_of(pair.expected), b.influences_of(pair.actual), {}, &Influence::weight,
                              &Influence::weight);
}

/// Where each pair of anchors is in the pairing's `linked`.
using LinkPlaces = std::map<PointPair, std::uint32_t>;

std::vector<PointCluster::Link> links_of(std::span<const PointPair> run, LinkPlaces& places, SurfacePairing& pairing) {
    std::map<PointPair, float> heaviest;
    for (const PointPair& pair : run) {
        const std::span<const Influence> ours = pairing.sides[0].influences_of(pair.expected);
        const std::span<const Influence> theirs = pairing.sides[1].influences_of(pair.actual);
        for (std::size_t i = 0; i < ours.size(); ++i) {
            // A joint that is listed twice, or a negative weight, would break the bound.
            if (ours[i].weight < 0 || std::ranges::count(ours, ours[i].joint, &Influence::joint) > 1) return {};
            float& weight = heaviest[{ours[i].joint, theirs[i].joint}];
            weight = std::max(weight, ours[i].weight);
        }
    }
    std::vector<PointCluster::Link> links;
    for (const auto& [anchors, weight] : heaviest) {
        const auto [place, added] = places.try_emplace(anchors, pairing.linked.size());
        if (added) pairing.linked.push_back(anchors);
        links.push_back({place->second, weight});
    }
    return links;
}

/// Halves the run along its longest side until each part is small, and moves its pairs into the pairing.
void add_clusters(std::span<PointPair> run, bool boundable, LinkPlaces& places, SurfacePairing& pairing) {
    const MeshPoints& mesh = pairing.sides[0];
    Bounds box;
    for (const PointPair& pair : run) box.add(mesh.points[pair.expected].position);
    const Vec3 size = box.sides();
    if (run.size() > largest_cluster && boundable) {
        const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
        std::ranges::nth_element(run, run.begin() + std::ssize(run) / 2, {}, [&](const PointPair& pair) {
            return std::pair(mesh.points[pair.expected].position[axis], pair);
        });
        add_clusters(run.first(run.size() / 2), boundable, places, pairing);
        return add_clusters(run.subspan(run.size() / 2), boundable, places, pairing);
    }
    pairing.clusters.push_back(
        {mesh.patch_of(run[0].expected).instance, static_cast<std::uint32_t>(pairing.pairs.size()),
         static_cast<std::uint32_t>(run.size()),
         boundable ? links_of(run, places, pairing) : std::vector<PointCluster::Link>{}, box.centre(), size / 2.0F});
    pairing.pairs.insert(pairing.pairs.end(), run.begin(), run.end());
}

}  // namespace

void make_clusters(SurfacePairing& pairing) {
    const MeshPoints& mesh = pairing.sides[0];
    constexpr std::uint32_t unboundable = std::numeric_limits<std::uint32_t>::max();
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<PointPair>> runs;  // by instance and heaviest anchor
    for (const PointPair& pair : pairing.pairs) {
        const std::uint32_t anchor =
            differs_only_in_anchors(pairing, pair) ? mesh.influences_of(pair.expected)[0].joint : unboundable;
        runs[{mesh.patch_of(pair.expected).instance, anchor}].push_back(pair);
    }
    pairing.pairs.clear();
    LinkPlaces places;
    for (auto& [key, run] : runs) add_clusters(run, key.second != unboundable, places, pairing);
}

}  // namespace animstep
