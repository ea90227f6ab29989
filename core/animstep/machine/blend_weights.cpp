#include <algorithm>
#include <animstep/machine/blend_weights.hpp>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <limits>
#include <optional>

namespace animstep::machines {
namespace {

using Spot = glm::dvec2;

double cross_of(const Spot& a, const Spot& b) { return a.x * b.y - a.y * b.x; }
double squared(const Spot& a) { return glm::dot(a, a); }

bool is_in_circumcircle(const Spot& a, const Spot& b, const Spot& c, const Spot& point) {
    const Spot u = b - a;
    const Spot v = c - a;
    if (cross_of(u, v) == 0) return false;
    const Spot centre =
        Spot(v.y * squared(u) - u.y * squared(v), u.x * squared(v) - v.x * squared(u)) / (2 * cross_of(u, v));
    return squared(point - a - centre) < squared(centre);
}

}  // namespace

BlendShares shares_on_a_line(std::span<const Spot> points, double at) {
    std::optional<std::size_t> below;
    std::optional<std::size_t> above;
    for (std::size_t i = 0; i < points.size(); ++i) {
        if (points[i].x <= at && (!below || points[i].x > points[*below].x)) below = i;
        if (points[i].x > at && (!above || points[i].x < points[*above].x)) above = i;
    }
    if (!below && !above) return {};
    if (!below || !above) return {{below ? *below : *above, 1}};
    const double share = (at - points[*below].x) / (points[*above].x - points[*below].x);
    BlendShares shares{{*below, 1 - share}, {*above, share}};
    std::ranges::sort(shares, {}, &BlendShare::part);
    return shares;
}

BlendShares shares_by_bands(std::span<const Spot> points, const Spot& at) {
    BlendShares shares;
    double total = 0;
    for (std::size_t i = 0; i < points.size(); ++i) {
        double weight = 1;
        for (const Spot& other : points) {
            const Spot band = other - points[i];
            if (squared(band) > 0) weight = std::min(weight, 1 - glm::dot(at - points[i], band) / squared(band));
        }
        if (weight <= 0) continue;
        shares.push_back({i, weight});
        total += weight;
    }
    for (BlendShare& share : shares) share.weight /= total;
    return shares;
}

BlendShares shares_by_triangles(std::span<const Spot> points, std::span<const Triangle> triangles, const Spot& at) {
    BlendShares best;
    double nearest = std::numeric_limits<double>::infinity();
    for (const Triangle& corners : triangles) {
        std::array<double, 3> areas{};  // of the part that faces each corner
        for (std::size_t i = 0; i < 3; ++i)
            areas[i] = cross_of(points[corners[(i + 1) % 3]] - at, points[corners[(i + 2) % 3]] - at);
        const double whole = areas[0] + areas[1] + areas[2];
        if (whole != 0 && (areas[0] > 0) == (areas[1] > 0) && (areas[1] > 0) == (areas[2] > 0))
            return {{corners[0], areas[0] / whole}, {corners[1], areas[1] / whole}, {corners[2], areas[2] / whole}};
        for (std::size_t i = 0; i < 3; ++i) {
            const Spot& from = points[corners[i]];
            const Spot edge = points[corners[(i + 1) % 3]] - from;
            const double along =
                squared(edge) == 0 ? 0 : std::clamp(glm::dot(at - from, edge) / squared(edge), 0.0, 1.0);
            const double distance = squared(from + edge * along - at);
            if (distance >= nearest) continue;
            nearest = distance;
            best = {{corners[0]}, {corners[1]}, {corners[2]}};
            best[i].weight = 1 - along;
            best[(i + 1) % 3].weight = along;
        }
    }
    return best;
}

std::vector<Triangle> delaunay_triangles(std::span<const Spot> points) {
    if (points.size() < 3) return {};
    Spot low = points[0];
    Spot high = points[0];
    for (const Spot& point : points) {
        low = glm::min(low, point);
        high = glm::max(high, point);
    }
    const double size = std::max(high.x - low.x, high.y - low.y);
    std::vector<Spot> all(points.begin(), points.end());
    for (const Spot& far : {Spot(-16, -1), Spot(0, 16), Spot(16, -1)}) all.push_back((low + high) / 2.0 + far * size);

    const std::size_t count = points.size();
    std::vector<Triangle> triangles{{count, count + 1, count + 2}};
    for (std::size_t added = 0; added < count; ++added) {
        std::vector<std::pair<std::size_t, std::size_t>> rim;  // of the hole that the point makes
        for (std::size_t i = triangles.size(); i-- > 0;) {
            const Triangle corners = triangles[i];
            if (!is_in_circumcircle(all[corners[0]], all[corners[1]], all[corners[2]], all[added])) continue;
            triangles.erase(triangles.begin() + static_cast<std::ptrdiff_t>(i));
            for (std::size_t side = 0; side < 3; ++side) {
                const std::pair edge(corners[side], corners[(side + 1) % 3]);
                if (std::erase(rim, std::pair(edge.second, edge.first)) == 0) rim.push_back(edge);
            }
        }
        for (const auto& [from, to] : rim) triangles.push_back({from, to, added});
    }
    for (Triangle& corners : triangles) std::ranges::sort(corners);
    std::erase_if(triangles, [&](const Triangle& corners) { return corners[2] >= count; });
    return triangles;
}

}  // namespace animstep::machines
