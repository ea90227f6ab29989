// The picture of what changed between two clips.
#pragma once

#include <animstep/diff/diff.hpp>
#include <animstep/render/film.hpp>

namespace animstep {

/// Rows for before, after and both, at the moments where the clips are furthest apart, in one framing.
[[nodiscard]] DrawnSheet draw_diff(const ClipDiff& diff, const FramingRequest& request);

/// Before beside after, both edged in orange for as long as they differ.
[[nodiscard]] Film draw_diff_film(const ClipDiff& diff, const FramingRequest& request);

}  // namespace animstep
