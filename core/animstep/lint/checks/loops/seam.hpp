// How a loop's last frame meets its first, for the two checks that ask.
#pragma once

#include <animstep/lint/checks/inspection.hpp>

namespace animstep {

struct Seam {
    const JointCurve* curve = nullptr;
    Vec3d gap{0};             ///< from the last frame to the first, less the root motion
    bool is_carried = false;  ///< root motion was taken out of it
};

/// One for each curve that isn't meant to jump. Sets the inspection's problem, and gives none, unless the clip loops.
[[nodiscard]] std::vector<Seam> seams_of(Inspection& at);

/// Whether the gaps are just one more frame of the motion.
[[nodiscard]] bool lacks_end_frame(std::span<const Seam> seams);

}  // namespace animstep
