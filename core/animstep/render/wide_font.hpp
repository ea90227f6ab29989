// The outlines of letters beyond ASCII, from a font that is built in.
#pragma once

#include <animstep/render/canvas.hpp>

namespace animstep {

/// In ems from the start of the baseline, with y downwards.
struct Glyph {
    std::vector<std::vector<Point>> contours;
    double advance = 0;
};

/// WenQuanYi Micro Hei has Latin, Greek, Cyrillic, Chinese, Japanese and Korean. Any other character is a "?".
[[nodiscard]] Glyph wide_glyph(char32_t character);

}  // namespace animstep
