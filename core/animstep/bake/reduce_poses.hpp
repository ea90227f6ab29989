// Removes position, rotation and scale keys, and verifies the result.
#pragma once

#include <animstep/bake/reference.hpp>

namespace animstep {

/// What to reduce, and how far. The vectors are about the same entities and tracks as the clips that go with it.
struct Reduction {
    std::vector<EntityPair> pairs;
    std::vector<bool> whole;  ///< by track: those to leave alone
    double ceiling = 0;       ///< on the pose error
    double noise = 0;
    bool fewest_keys = false;             ///< a small clip gets many times the work, for a few percent fewer keys
    std::function<void(double)> advance;  ///< told of each further share of the work that is done
};

struct ReducedPoses {
    Sequence sequence;
    PoseError worst;  ///< measured at all times
};

/// Keeps few of `dense`'s position, rotation and scale keys, such that the pose error against `reference` is at most
/// the ceiling wherever `dense`'s own is. `dense` has the same entities, and separate linear channels.
[[nodiscard]] ReducedPoses reduce_poses(const Sampler& reference, const Sequence& dense, const Reduction& reduction);

/// As reduce_poses, against the reference's near entities. The error of those that are too far is not in the result.
[[nodiscard]] ReducedPoses reduce_rig(const Reference& reference, const Sequence& dense, const Reduction& reduction);

}  // namespace animstep
