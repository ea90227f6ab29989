#include <algorithm>
#include <animstep/measure/nearest_points.hpp>
#include <nanoflann.hpp>

namespace animstep {

namespace {

/// Points that coincide and yet move apart, such as closed lips, are never more than these.
constexpr std::size_t most_coincident = 12;

struct Cloud {
    std::vector<Vec3> positions;
    double size = 0;

    // The interface that nanoflann asks for.
    [[nodiscard]] std::size_t kdtree_get_point_count() const { return positions.size(); }
    [[nodiscard]] float kdtree_get_pt(std::size_t index, std::size_t axis) const {
        return positions[index][static_cast<int>(axis)];
    }

    template <class Box>
    bool kdtree_get_bbox(Box& /*box*/) const {
        return false;
    }
};

using Tree = nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<float, Cloud>, Cloud, 3, std::uint32_t>;

Cloud cloud_of(const MeshPoints& mesh, std::span<const std::uint32_t> points, Space space) {
    Cloud cloud;
    Vec3 low(std::numeric_limits<float>::max());
    Vec3 high = -low;
    for (const std::uint32_t point : points) {
        const Vec3& position = cloud.positions.emplace_back(space == Space::placed ? mesh.points[point].placed
                                                                                   : mesh.points[point].position);
        low = glm::min(low, position);
        high = glm::max(high, position);
    }
    cloud.size = std::max({high.x - low.x, high.y - low.y, high.z - low.z, 1e-20F});
    if (space != Space::boxed) return cloud;
    for (Vec3& position : cloud.positions) position = (position - (low + high) / 2.0F) / static_cast<float>(cloud.size);
    cloud.size = 1;
    return cloud;
}

/// The same whatever the order of the morph targets.
Vec3 morph_mark(const MeshPoints& mesh, std::uint32_t point) {
    Vec3 sum(0);
    for (const kernels::Offset& offset : mesh.offsets_of(point)) {
        const Vec3 placed = mesh.placed_offset(point, offset.by);
        sum += placed + glm::abs(placed) / 2.0F;
    }
    return sum;
}

class NearestSearch {
public:
    NearestSearch(const PairingInput& input, Space space)
        : input_(&input),
          clouds_{cloud_of(*input.sides[0], input.points[0], space),
                  cloud_of(*input.sides[1], input.points[1], space)} {
        const double placed_size =
            space == Space::placed ? clouds_[0].size : cloud_of(*input.sides[0], input.points[0], Space::placed).size;
        per_unit_ = placed_size > 1e-19 ? clouds_[0].size / placed_size : 1;
    }

    NearestPoints run() {
        std::array<Tree, 2> trees{Tree(3, clouds_[0]), Tree(3, clouds_[1])};
        std::vector<float> gaps;
        for (std::size_t side = 0; side < 2; ++side) {
            for (const Vec3& position : clouds_[side].positions) {
                std::uint32_t index = 0;
                float squared = std::numeric_limits<float>::infinity();
                trees[1 - side].knnSearch(&position.x, 1, &index, &squared);
                gaps.push_back(std::sqrt(squared));
            }
        }
        // Quantisers share one grid over a whole file, so the whole file's size says how far they move a vertex.
        const double file_size = input_->sides[0]->size * per_unit_;
        const double widest = std::min(std::max(file_size / 1000, input_->tolerance * per_unit_), clouds_[0].size / 50);
        const double rounding = clouds_[0].size * 1e-6;
        const double largest = std::ranges::max(gaps);
        NearestPoints result{.whole = largest <= std::max(widest, rounding)};
        // Where quantising has moved points, the right partner can be a little further than the nearest.
        const double radius =
            result.whole ? 1.5 * largest + rounding : radius_after_remodelling(gaps, widest, rounding, file_size);
        for (std::size_t side = 0; side < 2; ++side) add_pairs(side, trees[1 - side], radius, result.pairs);
        std::ranges::sort(result.pairs);
        result.pairs.erase(std::unique(result.pairs.begin(), result.pairs.end()), result.pairs.end());
        return result;
    }

private:
    /// A new vertex may land near an old one by chance, but seldom as near as the ones that stayed.
    static double radius_after_remodelling(std::vector<float> gaps, double widest, double rounding, double file_size) {
        std::erase_if(gaps, [&](float gap) { return gap > widest; });
        if (gaps.empty()) return rounding;
        std::ranges::sort(gaps);
        const double quartile = gaps[gaps.size() / 4];
        return gaps[gaps.size() / 20] <= rounding || quartile > file_size / 5000 ? rounding
                                                                                 : std::min(widest, 3 * quartile);
    }

    [[nodiscard]] double unlikeness(const PointPair& pair) const {
        const auto& [a, b] = input_->sides;
        return weight_apart(input_->sides, input_->match, pair) * a->size +
               distance_between(morph_mark(*a, pair.expected), morph_mark(*b, pair.actual)) +
               distance_between(a->points[pair.expected].placed, b->points[pair.actual].placed) / 1000;
    }

    void add_pairs(std::size_t side, const Tree& others, double radius, std::vector<PointPair>& pairs) const {
        for (std::size_t i = 0; i < clouds_[side].positions.size(); ++i) {
            std::array<std::uint32_t, most_coincident> near{};
            std::array<float, most_coincident> squared{};
            const std::size_t found =
                others.knnSearch(&clouds_[side].positions[i].x, most_coincident, near.data(), squared.data());
            std::optional<std::pair<double, PointPair>> best;
            for (std::size_t k = 0; k < found && squared[k] <= radius * radius; ++k) {
                const std::uint32_t own = input_->points[side][i];
                const std::uint32_t other = input_->points[1 - side][near[k]];
                const PointPair pair = side == 0 ? PointPair{own, other} : PointPair{other, own};
                const bool alone = k == 0 && (found == 1 || squared[1] > radius * radius);
                const std::pair scored(alone ? 0 : unlikeness(pair) + std::sqrt(squared[k]) / per_unit_, pair);
                if (!best || scored < *best) best = scored;
            }
            if (best) pairs.push_back(best->second);
        }
    }

    const PairingInput* input_;
    std::array<Cloud, 2> clouds_;
    double per_unit_ = 1;  // of the space, in one of the world's
};

}  // namespace

NearestPoints pair_nearest(const PairingInput& input, Space space) {
    return input.points[0].empty() || input.points[1].empty() ? NearestPoints{} : NearestSearch(input, space).run();
}

double weight_apart(const std::array<const MeshPoints*, 2>& sides, std::span<const EntityId> match,
                    const PointPair& pair) {
    const auto& [a, b] = sides;
    if (!a->patches[a->points[pair.expected].patch].skinned && !b->patches[b->points[pair.actual].patch].skinned) {
        return match[a->anchors[a->influences_of(pair.expected)[0].joint].entity] ==
                       b->anchors[b->influences_of(pair.actual)[0].joint].entity
                   ? 0
                   : 1e-4;
    }
    double shared = 0;
    for (const Influence& ours : a->influences_of(pair.expected)) {
        const EntityId joint = a->anchors[ours.joint].entity;
        float theirs = 0;
        for (const Influence& each : b->influences_of(pair.actual)) {
            if (b->anchors[each.joint].entity == (joint == no_entity ? no_entity : match[joint])) theirs += each.weight;
        }
        shared += std::min(ours.weight, theirs);
    }
    return std::max(0.0, 1 - shared);
}

}  // namespace animstep
