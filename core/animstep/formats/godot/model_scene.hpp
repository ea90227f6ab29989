// The scene that Godot makes of a model as it imports it.
#pragma once

#include <animstep/formats/asset.hpp>
#include <animstep/formats/godot/resource_file.hpp>
#include <animstep/io/source.hpp>

namespace animstep::godot {

/// Only a glTF that Godot 4 imports without retargeting gets its nodes and bones. Any other file gives a root and a
/// player, and its `Model` says how much is known.
[[nodiscard]] std::shared_ptr<const ResourceFile> scene_of_model(const Path& path, const LoadOptions& options);

}  // namespace animstep::godot
