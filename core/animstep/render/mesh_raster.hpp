// Draws triangles with a depth buffer.
#pragma once

#include <animstep/render/paint.hpp>

namespace animstep {

/// Draws the figure's facets through a depth buffer, with several samples a pixel to smooth the edges.
void paint_facets(Canvas& canvas, const Lens& lens, const Figure& figure, const Ink& ink);

}  // namespace animstep
