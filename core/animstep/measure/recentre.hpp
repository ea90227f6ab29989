// Takes a shared distance from the origin out of two clips, where it would leave floats too few digits to compare them.
#pragma once

#include <animstep/sequence/sequence.hpp>
#include <animstep/sequence/track.hpp>

namespace animstep {

/// Copies in which each far entity is nearer by the same amount in both, which leaves every difference as it was.
/// Nothing if no entity is further out than `far`, or none can be moved. `match` pairs the entities of `a` with `b`'s.
[[nodiscard]] std::optional<std::array<Sequence, 2>> recentred(const Sequence& a, const Sequence& b,
                                                               std::span<const EntityId> match, double far);

/// Whether each paired entity has the same parent, rest pose and keys in both, so that nothing is left to measure.
[[nodiscard]] bool has_same_motion(const Sequence& a, const Sequence& b, std::span<const EntityId> match);

}  // namespace animstep
