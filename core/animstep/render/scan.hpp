// Which samples of a grid a triangle covers.
#pragma once

#include <algorithm>
#include <animstep/render/canvas.hpp>
#include <array>
#include <cmath>

namespace animstep {

/// Calls `run(row, first, end)` for the samples whose middles are inside. Triangles that share an edge share no sample.
template <class Run>
void scan_triangle(std::array<Point, 3> corners, int width, int height, const Run& run) {
    const auto first_at = [](double edge, int size) {
        const double place = std::clamp(edge - 0.5, 0.0, static_cast<double>(size));
        const auto whole = static_cast<int>(place);
        return whole < place ? whole + 1 : whole;
    };
    // Always from the upper end, so that two triangles agree exactly on the edge they share.
    const auto crossing = [](const Point& top, const Point& bottom, double y) {
        return top.x + (bottom.x - top.x) * ((y - top.y) / (bottom.y - top.y));
    };
    for (const std::size_t i : {0, 1, 0}) {
        if (corners[i].y > corners[i + 1].y) std::swap(corners[i], corners[i + 1]);
    }
    const auto& [top, middle, bottom] = corners;
    const int end_row = first_at(bottom.y, height);
    for (int row = first_at(top.y, height); row < end_row; ++row) {
        const double y = row + 0.5;
        const double one = crossing(top, bottom, y);
        const double other = y < middle.y ? crossing(top, middle, y) : crossing(middle, bottom, y);
        run(row, first_at(std::min(one, other), width), first_at(std::max(one, other), width));
    }
}

}  // namespace animstep
