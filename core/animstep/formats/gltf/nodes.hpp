// Reads a glTF's nodes and meshes.
#pragma once

#include <animstep/formats/gltf/file.hpp>
#include <animstep/sequence/geometry.hpp>

namespace animstep {

/// From glTF's 16 numbers, column by column.
[[nodiscard]] inline Affine affine_from(const float* m) {
    return {m[0], m[1], m[2], m[4], m[5], m[6], m[8], m[9], m[10], m[12], m[13], m[14]};
}

/// The roots that the file's default scene leaves out, and so that a player doesn't show.
[[nodiscard]] std::vector<EntityId> roots_outside_scene(GltfFile& file, const std::vector<Entity>& entities);

/// An entity for each node, in file order.
[[nodiscard]] std::vector<Entity> read_gltf_nodes(GltfFile& file);

/// Entities `first` to `first + count` as a scene of their own, with ids given afresh.
[[nodiscard]] std::vector<Entity> slice_entities(const std::vector<Entity>& all, std::size_t first, std::size_t count);

/// Meshes that can't be read are left as digests, and listed as not checked; poses don't need them. With `colors`, for
/// drawing, it reads materials and textures too, and warns of what is left out.
[[nodiscard]] Geometry read_gltf_geometry(GltfFile& file, bool colors, Diagnostics& warnings);

}  // namespace animstep
