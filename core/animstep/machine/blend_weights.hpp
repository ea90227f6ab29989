// How much each part of a blend counts, at a position.
#pragma once

#include <array>
#include <glm/ext/vector_double2.hpp>
#include <span>
#include <vector>

namespace animstep::machines {

struct BlendShare {
    std::size_t part = 0;
    double weight = 0;
};

/// In the order of the parts. One that is beside the position is listed even if its weight is 0.
using BlendShares = std::vector<BlendShare>;

using Triangle = std::array<std::size_t, 3>;

/// The nearest point on each side.
[[nodiscard]] BlendShares shares_on_a_line(std::span<const glm::dvec2> points, double at);

/// Gradient bands, as in Unity's Freeform Cartesian.
[[nodiscard]] BlendShares shares_by_bands(std::span<const glm::dvec2> points, const glm::dvec2& at);

/// The first triangle that holds the position, or else the nearest edge.
[[nodiscard]] BlendShares shares_by_triangles(std::span<const glm::dvec2> points, std::span<const Triangle> triangles,
                                              const glm::dvec2& at);

/// By Bowyer and Watson's method, whose order decides which triangle has a position on an edge.
[[nodiscard]] std::vector<Triangle> delaunay_triangles(std::span<const glm::dvec2> points);

}  // namespace animstep::machines
