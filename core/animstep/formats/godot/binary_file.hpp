// Godot's binary resources and scenes: .res, .anim and .scn.
#pragma once

#include <animstep/formats/godot/resource_file.hpp>

namespace animstep::godot {

[[nodiscard]] bool is_binary_resource(std::string_view bytes);

struct BinaryHeading {
    std::string type;
    std::string uid;  ///< "" if it has none
};

/// Unpacks no more than the file's start. Throws Error if that is damaged.
[[nodiscard]] BinaryHeading read_binary_heading(std::string_view bytes, const std::string& name);

/// Gives a file that has its name and bytes the sections that its text form would have.
void scan_binary(ResourceFile& file);

}  // namespace animstep::godot
