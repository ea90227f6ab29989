// Reduces a whole rig, a branch at a time where that is quicker.
#pragma once

#include <animstep/bake/reduce_poses.hpp>
#include <animstep/bake/reference.hpp>

namespace animstep {

/// As reduce_poses, against the reference's near entities. The error of those that are too far is not in the result.
[[nodiscard]] ReducedPoses reduce_rig(const Reference& reference, const Sequence& dense, const Reduction& reduction);

}  // namespace animstep
