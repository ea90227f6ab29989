// Writes clips as glTF or GLB.
#pragma once

#include <animstep/formats/asset.hpp>
#include <animstep/formats/gltf/file.hpp>

namespace animstep {

struct GltfPacking {
    bool compress = false;  ///< with EXT_meshopt_compression, which loses nothing

    /// Leaves out the channels that hold the rest pose in every clip. Where one clip moves a joint, the others keep
    /// theirs, for players that don't reset between clips. So these have to be all of the character's clips.
    bool omit_rest = false;

    bool small = false;  ///< a .gltf has no spaces
};

/// The clips as a GLB file (`binary`) or a self-contained .gltf. They share their entities, or are one chain of scenes.
/// All but the animation of `origin`, the file that they came from, passes through.
[[nodiscard]] std::string write_gltf(std::span<const Sequence> clips, GltfFile* origin, bool binary,
                                     Diagnostics& warnings, const GltfPacking& packing = {});

/// Whether whatever plays the file has to have meshopt's decoder.
[[nodiscard]] bool is_packed(GltfFile& file);

/// Whether it refers to no other file, so that a copy works in any folder.
[[nodiscard]] bool is_self_contained(GltfFile& file);

/// A GLB with a node for each entity, at no transform, and the clip's meshes, skins, morph targets and materials.
/// write_gltf adds the rest. The meshes have no in-between shapes, and each skin's joints have one root.
[[nodiscard]] std::string write_gltf_meshes(const Sequence& clip, Diagnostics& warnings);

}  // namespace animstep
