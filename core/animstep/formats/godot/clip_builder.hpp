// Makes a clip of one Animation, as a player in the scene would play it.
#pragma once

#include <animstep/formats/godot/rig_builder.hpp>

namespace animstep::godot {

/// Track paths start at the node `root`. Without one, no scene is known, and paths stand for themselves.
[[nodiscard]] Sequence build_clip(const Section& animation, SceneTree& tree, RigBuilder rig,
                                  const std::optional<std::string>& root, const LoadOptions& options);

}  // namespace animstep::godot
