// Makes clips of a SpriteFrames' animations.
#pragma once

#include <animstep/formats/godot/scenery.hpp>

namespace animstep::godot {

/// The part of its data that every such clip has.
inline constexpr const char* sprite_frames_data = "Godot SpriteFrames";

/// In the order of the file, and with those that have no frames.
[[nodiscard]] std::vector<std::string> sprite_animation_names(const Section& frames);

/// Gives the namer for the pictures of a clip, which keeps the names in the clip's references.
using NamerFor = std::function<ResourceNamer(References& references)>;

/// Adds a clip for each animation that has frames, with the values `NODE:frame` and `NODE:texture`. A name that an
/// earlier clip has gets the node's in front.
void add_sprite_clips(std::span<const ListedFrames> listed, const LoadOptions& options, const NamerFor& namer_for,
                      SceneryReader& scenery, std::vector<Sequence>& clips);

}  // namespace animstep::godot
