// Cuts a flat polygon into triangles.
#pragma once

#include <animstep/base/transform.hpp>
#include <vector>

namespace animstep {

/// `ring` has the polygon's corners among the points, either way round. One that crosses itself, or has thousands of
/// corners, ends as a fan.
void triangulate(std::span<const Vec2> points, std::vector<std::uint32_t> ring,
                 std::vector<std::array<std::uint32_t, 3>>& triangles);

}  // namespace animstep
