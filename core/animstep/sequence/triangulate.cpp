#include <algorithm>
#include <animstep/sequence/triangulate.hpp>

namespace animstep {

void triangulate(std::span<const Vec2> points, std::vector<std::uint32_t> ring,
                 std::vector<std::array<std::uint32_t, 3>>& triangles) {
    const auto turn = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
        const glm::dvec2 u = glm::dvec2(points[b]) - glm::dvec2(points[a]);
        const glm::dvec2 v = glm::dvec2(points[c]) - glm::dvec2(points[a]);
        return u.x * v.y - u.y * v.x;
    };
    double area = 0;
    for (std::size_t i = 2; i < ring.size(); ++i) area += turn(ring[0], ring[i - 1], ring[i]);
    if (area < 0) std::ranges::reverse(ring);

    // Clips one ear at a time.
    std::size_t budget = 4000 * ring.size();
    for (std::size_t at = 0, tried = 0; ring.size() > 3 && tried < ring.size() && budget > ring.size();
         at %= ring.size()) {
        const std::array ear{ring[(at + ring.size() - 1) % ring.size()], ring[at], ring[(at + 1) % ring.size()]};
        const auto is_inside = [&](std::uint32_t other) {
            return std::ranges::none_of(ear, [&](std::uint32_t corner) { return points[corner] == points[other]; }) &&
                   turn(ear[0], ear[1], other) >= 0 && turn(ear[1], ear[2], other) >= 0 &&
                   turn(ear[2], ear[0], other) >= 0;
        };
        budget -= ring.size();
        if (turn(ear[0], ear[1], ear[2]) < 0 || std::ranges::any_of(ring, is_inside)) {
            ++at;
            ++tried;
            continue;
        }
        triangles.push_back(ear);
        ring.erase(ring.begin() + static_cast<std::ptrdiff_t>(at));
        tried = 0;
    }
    for (std::size_t i = 2; i < ring.size(); ++i) triangles.push_back({ring[0], ring[i - 1], ring[i]});
}

}  // namespace animstep
