// Simpler frame times to try in place of those that show a fault.
#pragma once

#include <animstep/base/time.hpp>
#include <vector>

namespace animstep {

/// Fewer frames first, then fewer different lengths, then fewer digits.
[[nodiscard]] bool are_simpler(const std::vector<Time>& these, const std::vector<Time>& those);

/// At most a few hundred, with the frames themselves among them.
[[nodiscard]] std::vector<std::vector<Time>> simpler_frames(const std::vector<Time>& deltas, Rate hz);

}  // namespace animstep
