// An AnimationTree as a Machine.
#pragma once

#include <animstep/formats/godot/resource_file.hpp>
#include <animstep/machine/machine.hpp>
#include <functional>

namespace animstep::godot {

/// The resource that a `SubResource` or an `ExtResource` in the file stands for, or null if its file can't be read.
using OpenResource = std::function<const Section*(const Variant& reference, const ResourceFile& file)>;

/// From the properties of an AnimationTree, overrides included. Its items hold `tree_root` and `parameters/`, and none
/// of the node's other properties. Nodes name clips as the mixer does, "library/clip". The caller gives the machine its
/// name, file and clips, with RESET among them.
[[nodiscard]] Machine read_tree(const Properties& tree, const OpenResource& open);

/// From an AnimationNode that is a file of its own.
[[nodiscard]] Machine read_tree(const Section& root, const OpenResource& open);

/// Before Godot 4.3 a tree left discrete tracks as they were. `settings` is the text of project.godot.
void play_as_its_version_does(std::string_view settings, Machine& machine);

}  // namespace animstep::godot
