// Which vertex of one file is which of another's, and which meshes have gone, come or been remodelled.
#pragma once

#include <animstep/measure/nearest_points.hpp>
#include <mutex>

namespace animstep {

/// A few dozen neighbouring pairs, which can be bounded at once.
struct PointCluster {
    /// Two anchors that stand for each other, and the most weight that a point of the cluster gives them.
    struct Link {
        std::uint32_t anchors = 0;  ///< an index into the pairing's `linked`
        float weight = 0;
    };

    std::uint32_t instance = 0;  ///< in the expected clip
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    std::vector<Link> links;  ///< empty unless the two sides' points differ only in their anchors
    Vec3 centre{0};
    Vec3 half_size{0};
};

struct PatchFate {
    /// In the expected clip: the nearest entity at or above its carrier that both files have.
    EntityId owner = no_entity;
    std::uint32_t paired = 0;      ///< points
    std::uint32_t reweighted = 0;  ///< pairs, of which a quarter or more of the weight is on other joints
    bool absent = false;           ///< the other file has nothing that could be it
    bool ignored = false;
    double blur = 0;  ///< as NearestPoints has it

    // Of its triangles, lines or points:
    std::uint32_t unmatched = 0;  ///< the other file has none such
    std::uint32_t flipped = 0;    ///< the other file's faces the other way
    std::uint32_t two_sided = 0;  ///< the other file's is drawn from one side only
};

struct SurfacePairing {
    std::array<MeshPoints, 2> sides;
    std::array<std::vector<PatchFate>, 2> fates;
    std::vector<PointPair> pairs;  ///< cluster by cluster, and without those that are ignored
    std::vector<PointCluster> clusters;
    std::vector<PointPair> linked;  ///< of anchors

    [[nodiscard]] std::span<const PointPair> pairs_in(const PointCluster& cluster) const {
        return std::span(pairs).subspan(cluster.first, cluster.count);
    }
};

/// Reorders the pairs, and fills in the clusters and the links between anchors.
void make_clusters(SurfacePairing& pairing);

/// What a pairing rests on, besides the two geometries. Clips of the same two files mostly share one.
struct PairingTerms {
    std::vector<EntityId> match;
    std::array<std::vector<bool>, 2> ignored;  ///< by entity; empty if none is
    double tolerance = 0;

    friend bool operator==(const PairingTerms&, const PairingTerms&) = default;
};

/// Remembers pairings, so that a character's clips share one. Threads may share it. The clips have geometry.
class SurfacePairings {
public:
    [[nodiscard]] std::shared_ptr<const SurfacePairing> find(const Sequence& expected, const Sequence& actual,
                                                             const PairingTerms& terms);

    /// Each point with itself.
    [[nodiscard]] std::shared_ptr<const SurfacePairing> with_itself(const Sequence& clip) {
        return find(clip, clip, {});
    }

private:
    struct Known {
        PairingTerms terms;
        std::array<Pose, 2> rests;
        std::shared_ptr<const SurfacePairing> pairing;
    };

    std::mutex mutex_;
    std::vector<Known> known_;
};

}  // namespace animstep
