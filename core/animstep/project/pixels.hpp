// Knows a sprite by what it shows, wherever that is in its sheet.
#pragma once

#include <animstep/render/image.hpp>
#include <string>

namespace animstep {

/// Of the pixels that show, each with its place in the frame. So trimming a sheet's empty edges changes nothing. The
/// margin is where the region starts in the frame, and what the frame adds to its size.
[[nodiscard]] std::string hash_of_pixels(const Image& sheet, Rect region, const Rect& margin);

}  // namespace animstep
