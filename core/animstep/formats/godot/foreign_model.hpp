// Tells whether a model that only other programs can import has any animation.
#pragma once

#include <string_view>

namespace animstep::godot {

/// Of a .blend or a .dae. One that can't be unpacked may.
[[nodiscard]] bool may_have_clips(std::string_view bytes);

}  // namespace animstep::godot
