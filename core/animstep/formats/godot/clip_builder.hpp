// Makes a clip of one Animation, as a player in the scene would play it.
#pragma once

#include <animstep/formats/godot/rig_builder.hpp>
#include <animstep/formats/godot/saved_track.hpp>

namespace animstep::godot {

/// Track paths start at the node `root`. Without one, no scene is known, and paths stand for themselves. The rig gains
/// the nodes and bones that the tracks move.
[[nodiscard]] Sequence build_clip(const Section& animation, std::span<const SavedTrack> tracks, SceneTree& tree,
                                  RigBuilder& rig, const std::optional<std::string>& root);

}  // namespace animstep::godot
