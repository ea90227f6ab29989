// Reads the animations in Godot's text scenes and resources.
#pragma once

#include <animstep/formats/readers.hpp>

namespace animstep {

/// Its binary files too, so that they are refused by name.
[[nodiscard]] bool is_godot(std::string_view head, std::string_view bytes);

/// Whether the file itself has an animation or names one, as most scenes and resources don't.
[[nodiscard]] bool holds_godot_animation(std::string_view bytes);

void read_godot(std::string&& bytes, const Reading& reading);

}  // namespace animstep
