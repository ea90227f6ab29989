// Draws figures, the ground and gauges through a lens.
#pragma once

#include <animstep/render/view.hpp>

namespace animstep {

struct Ink {
    std::optional<Color> tint;  ///< in place of the figure's own colours
    double opacity = 1;
};

/// Draws the figure's meshes through a depth buffer, with several samples a pixel to smooth the edges.
void paint_facets(Canvas& canvas, const Lens& lens, const Figure& figure, const Ink& ink);

void paint_decals(Canvas& canvas, const Lens& lens, const Figure& figure, const Ink& ink);

/// Those that the clip switches are filled while they are live, and dashed while they aren't. Others are thin.
void paint_hitboxes(Canvas& canvas, const Lens& lens, const Figure& figure, const Ink& ink);

[[nodiscard]] std::vector<Point> convex_hull(std::vector<Point> points);

/// Sprites, meshes and collision shapes; then shapes and bones, far to near.
void paint_figure(Canvas& canvas, const Lens& lens, const Figure& figure, const Ink& ink);

/// The plane at height 0, as a grid that stays put in the world, so that travel shows even when the view follows.
void paint_ground(Canvas& canvas, const Lens& lens, View view, Up up);

/// A small gauge for each value, in the top left corner. Beside sprites, only for a few that change and aren't drawn.
void paint_gauges(Canvas& canvas, const Shot& shot);

}  // namespace animstep
