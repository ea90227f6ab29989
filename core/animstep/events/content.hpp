// Checks of a clip that need no playback.
#pragma once

#include <animstep/base/finding.hpp>
#include <animstep/sequence/sequence.hpp>

namespace animstep {

/// What can't be right at any frame rate: stray, repeated and backwards events, bad quaternions, and a seam that pops.
[[nodiscard]] std::vector<Finding> check_content(const Sequence& scene);

}  // namespace animstep
