// Cuts a surface into what glTF draws: triangles of one material, whose vertices each have one normal, UV and colour.
#pragma once

#include <animstep/sequence/geometry.hpp>
#include <animstep/sequence/look.hpp>

namespace animstep {

struct GltfPrimitive {
    const Material* material = nullptr;
    std::vector<std::uint32_t> vertices;  ///< which of the surface's each one is
    std::vector<std::uint32_t> corners;   ///< three for each triangle; none for points
    std::vector<Vec3> normals;            ///< of unit length. Each of these is empty, or has one for each vertex
    std::vector<Vec2> uvs;
    std::vector<LinearColor> colors;
};

/// A polygon that isn't convex is cut anew, since its fan would cover what it shouldn't.
[[nodiscard]] std::vector<GltfPrimitive> split_into_primitives(const Surface& surface);

}  // namespace animstep
