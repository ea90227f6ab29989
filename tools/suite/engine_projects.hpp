// What a suite needs to know of the folders of Unity and Godot projects. Files are named from the suite's folder.
#pragma once

#include <animstep/io/files.hpp>

namespace animstep::cli {

/// Whether the file lies in what Unity makes for itself, such as Library. Godot's folders are hidden ones.
[[nodiscard]] bool is_engine_output(const Path& folder, const std::string& file);

[[nodiscard]] bool is_in_engine_project(const Path& folder, const std::string& file);

/// The first folder of the file's path, with its slash. Within a Unity project it is the first one inside that, so
/// that a pattern which starts with it never reaches Library.
[[nodiscard]] std::string top_folder(const Path& folder, const std::string& file);

/// Whether a wildcard should pass over the file, as a Godot scene or resource with no animation.
[[nodiscard]] bool is_still_scene(const Path& file);

}  // namespace animstep::cli
