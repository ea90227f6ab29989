// Draws the frames around a finding, with a ring on the joint that it blames.
#pragma once

#include <animstep/base/finding.hpp>
#include <animstep/render/sheet.hpp>

namespace animstep {

/// `clip` may be the chain that the finding's scene is in. The frames of a seam go on round it.
[[nodiscard]] DrawnSheet draw_finding(const Sequence& clip, const Finding& finding);

/// The most severe, and of those the first that has a time and is the largest of its check. Null if there are none.
[[nodiscard]] const Finding* worst_finding(std::span<const Finding> findings);

}  // namespace animstep
