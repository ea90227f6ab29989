// Clips of any format as glTF would state them: right-handed, with Y up. Those from an FBX are in metres too, with a
// weight for each blend shape.
#pragma once

#include <animstep/bake/reframe.hpp>
#include <animstep/formats/asset.hpp>

namespace animstep {

/// The part of a bake's data that says which way its source's axes pointed, if that was not as glTF's do.
inline constexpr const char* source_axes_data = "axes of the source";

/// Whether its clips are an FBX's, and not a chain of several files'.
[[nodiscard]] inline bool is_from_fbx(const Asset& asset) { return asset.fbx && asset.clips[0].scenes.empty(); }

/// From the units and axes of one of the asset's scenes to those of its glTF form.
[[nodiscard]] Similarity to_gltf_frame(const Asset& asset, const Sequence& scene, bool in_metres);

/// For `in_metres`, lengths change and scales don't.
void put_in_gltf_form(Asset& asset, bool in_metres);

/// If `bake` was turned or mirrored into that form and `source` wasn't, does so to `source` too and returns true.
bool follow_bake(Asset& bake, Asset& source);

/// Puts the clips in that form. An FBX gets a glTF with its meshes and skins, for a bake to pass through.
void prepare_for_gltf(Asset& asset);

}  // namespace animstep
