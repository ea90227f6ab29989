// Clips from an FBX as glTF would state them: in metres, with Y up, and with a weight for each blend shape.
#pragma once

#include <animstep/bake/reframe.hpp>
#include <animstep/formats/asset.hpp>
#include <animstep/formats/fbx/origin.hpp>

namespace animstep {

/// From the clip's units and axes to glTF's. `origin` may be null.
[[nodiscard]] Similarity to_gltf_frame(const Sequence& clip, const FbxOrigin* origin);

/// Lengths change and scales don't, and each entity keeps its own axes wherever it can. `origin` may be null.
void put_in_gltf_form(std::span<Sequence> clips, const FbxOrigin* origin);

/// Puts the clips in that form, and gives the asset a glTF with their meshes and skins, for a bake to pass through.
void prepare_for_gltf(Asset& asset);

}  // namespace animstep
