// Where a mesh's vertices are in a pose: morphed, and then skinned or carried by their entity.
#pragma once

#include <animstep/base/transform.hpp>
#include <animstep/sequence/geometry.hpp>
#include <animstep/sequence/pose.hpp>

namespace animstep {

[[nodiscard]] inline Vec3 transform_vector(const Affine& matrix, const Vec3& v) {
    return matrix[0] * v.x + matrix[1] * v.y + matrix[2] * v.z;
}

/// `a` after `b`.
[[nodiscard]] Affine product(const Affine& a, const Affine& b);

/// How much of each of the surface's morph shapes these weights call for.
[[nodiscard]] std::vector<float> morph_amounts(const Surface& surface, std::span<const float> weights);

[[nodiscard]] inline bool is_skinned(const Geometry& geometry, const MeshInstance& instance, const Surface& surface) {
    return instance.skin && !geometry.skins[*instance.skin].joints.empty() && surface.influences_each > 0;
}

/// World positions, surface after surface. Each vertex's weights are scaled to add up to 1.
[[nodiscard]] std::vector<Vec3> deformed_vertices(const Geometry& geometry, const MeshInstance& instance,
                                                  const Pose& pose, std::span<const Affine> world);

/// Whether the clip was loaded with meshes, readable or not.
[[nodiscard]] inline bool has_meshes(const Sequence& clip) {
    return clip.geometry &&
           (!clip.geometry->instances.empty() || !clip.geometry->not_checked.empty() || !clip.geometry->unread.empty());
}

}  // namespace animstep
