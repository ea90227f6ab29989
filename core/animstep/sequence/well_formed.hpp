// The invariants that readers establish, checked for sequences that a user of the library built.
#pragma once

#include <animstep/sequence/sequence.hpp>

namespace animstep {

/// For the kind of a track of numbers.
[[nodiscard]] bool has_right_lanes(const Track& track);

/// Throws Error for whatever would make sampling or playback read out of bounds. Its scenes are checked too.
void require_well_formed(const Sequence& sequence);

/// Throws Error for a number in an entity or a track that isn't finite.
void require_finite(const Sequence& scene);

}  // namespace animstep
