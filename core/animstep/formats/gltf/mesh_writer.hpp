// Writes meshes that came from another format as glTF.
#pragma once

#include <animstep/sequence/sequence.hpp>

namespace animstep {

/// A GLB with a node for each entity, at no transform, and the clip's meshes, skins and morph targets. write_gltf adds
/// the rest. The meshes have no in-between shapes, and each skin's joints have one root.
[[nodiscard]] std::string write_gltf_meshes(const Sequence& clip);

}  // namespace animstep
