// Takes a shared distance from the origin out of two clips, where it would leave floats too few digits to compare them.
#pragma once

#include <animstep/sequence/sequence.hpp>

namespace animstep {

/// Copies in which each far entity is nearer by the same amount in both, which leaves every difference as it was.
/// Nothing if no entity is further out than `far`, or none can be moved. `match` pairs the entities of `a` with `b`'s.
[[nodiscard]] std::optional<std::array<Sequence, 2>> recentred(const Sequence& a, const Sequence& b,
                                                               std::span<const EntityId> match, double far);

/// For each entity, what to take off its position if that starts further out than `far`, in the world, and nothing
/// above it turns or grows. Versions of the clip that keep those turns and scales can all be shifted by the same.
[[nodiscard]] std::vector<Vec3> far_offsets(const Sequence& clip, double far);

void shift_entities(Sequence& clip, std::span<const Vec3> offsets);

/// Whether each paired entity has the same parent, rest pose and keys in both, so that nothing is left to measure.
[[nodiscard]] bool has_same_motion(const Sequence& a, const Sequence& b, std::span<const EntityId> match);

}  // namespace animstep
