// What the review page plays. The typedefs in tools/viewer/unpack.js describe it.
#pragma once

#include <animstep/diff/diff.hpp>

#include "reports/suite_result.hpp"

namespace animstep::cli {

/// Both versions, with their errors.
[[nodiscard]] PageClip page_clip(const ClipDiff& diff);

/// A scene that has nothing to be compared with. The moments of the findings are among those that it stores.
[[nodiscard]] PageClip page_clip(const Sequence& scene, std::span<const Finding> findings);

}  // namespace animstep::cli
