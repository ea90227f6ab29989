// Chooses how each track will be stored, for the fewest bytes.
#pragma once

#include <animstep/bake/bake.hpp>
#include <animstep/bake/reference.hpp>

namespace animstep {

/// For each track, whether reduction should leave it alone: it has to stay, or it shares its key times with others,
/// and times of its own would likely cost more than the keys that it could lose.
[[nodiscard]] std::vector<bool> tracks_to_keep_whole(const Sequence& lines, const Reference& reference, KeyForm form,
                                                     double tolerance);

/// About the pose error that rounding may cost.
struct RoundingBudget {
    double steps = 0;   ///< where the form has a choice of steps
    double shorts = 0;  ///< for 16-bit rotations at all, where the only finer form is floats
};

/// Rounds positions, rotations and scales to what the form holds.
/// A track that stays very near the rest pose becomes exactly that, which a writer can share or leave out.
void round_for_storage(Sequence& lines, const Reference& reference, const std::vector<bool>& whole, KeyForm form,
                       const RoundingBudget& budget);

/// A quaternion in 16 bits is not quite of unit length, and three.js and Babylon.js use it as it is. This is about how
/// much further that can move a point.
[[nodiscard]] double unnormalised_error(const Sequence& rounded, const Reference& reference);

}  // namespace animstep
