#include <algorithm>
#include <animstep/base/sort_uniquely.hpp>
#include <animstep/measure/nearest_points.hpp>
#include <animstep/measure/point_index.hpp>
#include <cmath>
#include <optional>

namespace animstep {

namespace {

struct Cloud {
    std::vector<glm::vec4> positions;
    double size = 0;
    std::vector<std::uint32_t> nearest;  // in the other cloud, or `no_point`
};

Cloud cloud_of(const MeshPoints& mesh, std::span<const std::uint32_t> points, Space space) {
    Cloud cloud;
    Bounds box;
    for (const std::uint32_t point : points) {
        const MeshPoint& each = mesh.points[point];
        box.add(cloud.positions.emplace_back(space == Space::placed ? each.placed : each.position, 0));
    }
    const float size = std::max(box.longest_side(), 1e-20F);
    for (glm::vec4& position : cloud.positions) {
        if (space == Space::boxed) position = {(Vec3(position) - box.centre()) / size, 0};
    }
    cloud.size = space == Space::boxed ? 1 : size;
    return cloud;
}

/// From -1 to 1, and alike for two points that move alike.
double mark_of_motion(const MeshPoints& mesh, std::uint32_t point, std::span<const EntityId> match) {
    const double along = along_a_line(mesh.morph_mark(point));
    double mark = along / (std::abs(along) + mesh.size / 10 + 1e-20);
    for (const auto& [anchor, weight] : mesh.influences_of(point)) {
        const EntityId joint = mesh.anchors[anchor].entity;
        const std::uint32_t scattered = (joint < match.size() ? match[joint] : joint) * 2654435761U;
        mark += weight * (scattered / 4294967296.0);
    }
    return std::clamp(mark / 2, -1.0, 1.0);
}

class NearestSearch {
public:
    NearestSearch(const PairingInput& input, Space space)
        : input_(&input),
          clouds_{cloud_of(*input.sides[0], input.points[0], space), cloud_of(*input.sides[1], input.points[1], space)},
          rounding_(std::max(clouds_[0].size * 1e-6, 1e-12)) {
        const double placed_size =
            space == Space::placed ? clouds_[0].size : cloud_of(*input.sides[0], input.points[0], Space::placed).size;
        per_unit_ = placed_size > 1e-19 ? clouds_[0].size / placed_size : 1;
        for (std::size_t side = 0; side < 2; ++side) {
            const std::span<const EntityId> match = side == 0 ? input.match : std::span<const EntityId>();
            for (std::size_t i = 0; i < input.points[side].size(); ++i)
                clouds_[side].positions[i].w = static_cast<float>(
                    rounding_ / 4 * mark_of_motion(*input.sides[side], input.points[side][i], match));
        }
    }

    NearestPoints run() {
        // Quantisers share one grid over a whole file, so the whole file's size says how far they move a vertex.
        const double file_size = input_->sides[0]->size * per_unit_;
        const double tolerance = input_->tolerance * per_unit_;
        const double for_its_size = std::max(clouds_[0].size / 50, std::min(file_size / 5000, tolerance));
        const double widest = std::max(std::min(std::max(file_size / 1000, tolerance), for_its_size), rounding_);

        const std::array indices{PointIndex(clouds_[0].positions), PointIndex(clouds_[1].positions)};
        NearestPoints result{.whole = true};
        std::vector<double> gaps;
        for (std::size_t side = 0; side < 2; ++side) {
            for (std::size_t i = 0; i < input_->points[side].size(); ++i) {
                std::uint32_t& nearest = clouds_[side].nearest.emplace_back(no_point);
                if (!indices[1 - side].around(clouds_[side].positions[i], widest + rounding_, {&nearest, 1}).empty())
                    gaps.push_back(gap(side, i, nearest));
                else if (!input_->sides[side]->points[input_->points[side][i]].only_in_slivers)
                    result.whole = false;
            }
        }
        if (gaps.empty()) return {};
        std::ranges::sort(gaps);

        // Where quantising has moved points, the right partner can be a little further than the nearest.
        const double radius =
            result.whole ? 1.5 * gaps.back() + rounding_ : radius_after_remodelling(gaps, widest, file_size);
        result.blur = std::min(radius, 3 * gaps[gaps.size() * 9 / 10] + rounding_) / per_unit_;
        for (std::size_t side = 0; side < 2; ++side) add_pairs(side, indices[1 - side], radius, result.pairs);
        sort_uniquely(result.pairs);
        return result;
    }

private:
    /// A new vertex may land near an old one by chance, but seldom as near as the ones that stayed.
    [[nodiscard]] double radius_after_remodelling(std::span<const double> gaps, double widest, double file_size) const {
        const double quartile = gaps[gaps.size() / 4];
        return gaps[gaps.size() / 20] <= rounding_ || quartile > file_size / 5000 ? rounding_
                                                                                  : std::min(widest, 3 * quartile);
    }

    [[nodiscard]] double gap(std::size_t side, std::size_t own, std::size_t other) const {
        return distance_between(clouds_[side].positions[own], clouds_[1 - side].positions[other]);
    }

    [[nodiscard]] double unlikeness(const PointPair& pair) const {
        const auto& [a, b] = input_->sides;
        return weight_apart(input_->sides, input_->match, pair) * a->size +
               distance_between(a->morph_mark(pair.expected), b->morph_mark(pair.actual)) +
               distance_between(a->points[pair.expected].placed, b->points[pair.actual].placed) / 1000;
    }

    void add_pairs(std::size_t side, const PointIndex& others, double radius, std::vector<PointPair>& pairs) const {
        std::array<std::uint32_t, PointIndex::most_found> room{};
        for (std::size_t i = 0; i < clouds_[side].positions.size(); ++i) {
            const auto paired_with = [&](std::uint32_t candidate) {
                const std::uint32_t own = input_->points[side][i];
                const std::uint32_t other = input_->points[1 - side][candidate];
                return side == 0 ? PointPair{own, other} : PointPair{other, own};
            };
            const std::uint32_t nearest = clouds_[side].nearest[i];
            if (nearest == no_point) continue;
            const bool is_twin = clouds_[side].positions[i] == clouds_[1 - side].positions[nearest] &&
                                 unlikeness(paired_with(nearest)) <= 1e-7 * input_->sides[0]->size;
            const std::span<const std::uint32_t> found = is_twin
                                                             ? std::span<const std::uint32_t>(&nearest, 1)
                                                             : others.around(clouds_[side].positions[i], radius, room);
            std::optional<std::pair<double, PointPair>> best;
            for (const std::uint32_t candidate : found) {
                const PointPair pair = paired_with(candidate);
                const std::pair scored(found.size() == 1 ? 0 : unlikeness(pair) + gap(side, i, candidate) / per_unit_,
                                       pair);
                if (!best || scored < *best) best = scored;
            }
            if (best) pairs.push_back(best->second);
        }
    }

    const PairingInput* input_;
    std::array<Cloud, 2> clouds_;
    double rounding_;
    double per_unit_ = 1;  // of the space, in one of the world's
};

}  // namespace

NearestPoints pair_nearest(const PairingInput& input, Space space) {
    return input.points[0].empty() || input.points[1].empty() ? NearestPoints{} : NearestSearch(input, space).run();
}

double weight_apart(const std::array<const MeshPoints*, 2>& sides, std::span<const EntityId> match,
                    const PointPair& pair) {
    const auto& [a, b] = sides;
    const auto partner = [&](EntityId entity) { return entity < match.size() ? match[entity] : entity; };
    if (!a->patch_of(pair.expected).skinned && !b->patch_of(pair.actual).skinned)
        return partner(a->main_joint_of(pair.expected)) == b->main_joint_of(pair.actual) ? 0 : 1e-4;
    double shared = 0;
    for (const Influence& ours : a->influences_of(pair.expected)) {
        const EntityId joint = a->anchors[ours.joint].entity;
        float theirs = 0;
        for (const Influence& each : b->influences_of(pair.actual)) {
            if (b->anchors[each.joint].entity == partner(joint)) theirs += each.weight;
        }
        shared += std::min(ours.weight, theirs);
    }
    return std::max(0.0, 1 - shared);
}

}  // namespace animstep
