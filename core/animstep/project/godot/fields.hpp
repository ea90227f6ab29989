// Properties as the fields of a setup's items.
#pragma once

#include <animstep/formats/godot/scene_tree.hpp>
#include <animstep/sequence/setup.hpp>

namespace animstep::godot {

/// With spaces around its numbers, so that they may differ by noise.
[[nodiscard]] std::string field_text(const Variant& value, const ResourceFile& file, const ResourceNamer& namer = {});

/// Every property but those that match `except`, under its own name. Those of any node, such as its script, are left
/// out.
void add_other_properties(const Properties& properties, std::string_view except, const ResourceNamer& namer,
                          Settings& fields);

/// The node as it is before the file overrides anything.
[[nodiscard]] SceneNode as_inherited(const SceneNode& node);

/// Adds an item for the fields of a node from another scene that this one changes, if there are any.
void add_override(const std::string& path, const Settings& inherited, const Settings& now, Setup& setup);

}  // namespace animstep::godot
