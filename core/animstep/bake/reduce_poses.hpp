// Removes position, rotation and scale keys, and verifies the result.
#pragma once

#include <animstep/measure/pose_error.hpp>

namespace animstep {

struct ReducedPoses {
    Sequence sequence;
    PoseError worst;  ///< measured at all times
};

/// Keeps few of `dense`'s position, rotation and scale keys, such that the pose error against `reference` is at most
/// `ceiling` wherever `dense`'s own is. `dense` has the same entities, and separate linear channels.
[[nodiscard]] ReducedPoses reduce_poses(const Sampler& reference, const Sequence& dense,
                                        const std::vector<EntityPair>& pairs, double ceiling, double noise);

}  // namespace animstep
