// A model as Godot imports it.
#pragma once

#include <animstep/io/source.hpp>
#include <animstep/project/godot/index.hpp>

namespace animstep::godot {

/// Whether Godot imports clips from it. For a format that we can't read, whether its .import says anything of clips.
[[nodiscard]] bool is_animated_model(const Path& file, Source& source);

[[nodiscard]] Content read_imported_model(const Path& file, const LoadOptions& options, ProjectIndex& index);

}  // namespace animstep::godot
