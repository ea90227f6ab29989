// Writes clips as glTF or GLB.
#pragma once

#include <animstep/formats/asset.hpp>
#include <animstep/formats/gltf/file.hpp>

namespace animstep {

/// The clips as a GLB file (`binary`) or a self-contained .gltf. They share their entities, or are one chain of scenes.
/// All but the animation of `origin`, the file that they came from, passes through.
[[nodiscard]] std::string write_gltf(std::span<const Sequence> clips, GltfFile* origin, bool binary,
                                     Diagnostics& warnings);

}  // namespace animstep
