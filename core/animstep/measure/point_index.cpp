#include <animstep/measure/point_index.hpp>
#include <nanoflann.hpp>

namespace animstep {

/// The interface that nanoflann asks of its input.
struct IndexedPoints {
    std::vector<glm::vec4> points;

    [[nodiscard]] std::size_t kdtree_get_point_count() const { return points.size(); }
    [[nodiscard]] float kdtree_get_pt(std::size_t index, std::size_t axis) const {
        return points[index][static_cast<int>(axis)];
    }
    template <class Corners>
    bool kdtree_get_bbox(Corners& /*corners*/) const {
        return false;
    }
};

namespace {

using KNNResults = nanoflann::KNNResultSet<float, std::uint32_t>;

/// A search looks in every cell that is no further than its worst find, which in a crowd of equally distant points is
/// all of them. It takes the nearest cells first, so little is lost by calling it off.
struct BoundedResults : KNNResults {
    float squared_radius = 0;
    int looks_left = 160;

    // NOLINTNEXTLINE(readability-identifier-naming): nanoflann's name
    float worstDist() { return --looks_left < 0 ? -1 : std::min(squared_radius, KNNResults::worstDist()); }
};

}  // namespace

struct PointIndex::Tree {
    explicit Tree(std::vector<glm::vec4> points) : input{std::move(points)}, index(4, input) {}

    IndexedPoints input;
    nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<float, IndexedPoints>, IndexedPoints, 4,
                                        std::uint32_t>
        index;
};

PointIndex::PointIndex(std::vector<glm::vec4> points) : tree_(std::make_unique<Tree>(std::move(points))) {}
PointIndex::~PointIndex() = default;

std::span<std::uint32_t> PointIndex::around(const glm::vec4& place, double radius,
                                            std::span<std::uint32_t> found) const {
    if (tree_->input.points.empty()) return {};
    std::array<float, most_found> squared{};
    BoundedResults results{KNNResults(std::min(found.size(), most_found)),
                           static_cast<float>(std::min(radius * radius, 1e38))};
    results.init(found.data(), squared.data());
    tree_->index.findNeighbors(results, &place.x, {});
    return found.first(results.size());
}

}  // namespace animstep
