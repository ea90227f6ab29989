#pragma once

#include <animstep/render/sheet.hpp>
#include <animstep/verify/diff.hpp>

namespace animstep {

/// Rows for before, after and both, at the moments where the clips are furthest apart, in one framing.
[[nodiscard]] DrawnSheet draw_diff(const ClipDiff& diff, const FramingRequest& request);

}  // namespace animstep
