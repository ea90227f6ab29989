// Who hangs from whom at a moment, and the world transforms that follow from it.
#pragma once

#include <animstep/sequence/batch.hpp>
#include <animstep/sequence/sequence.hpp>

namespace animstep {

/// What each entity's world transform is built on, at one moment.
struct Hierarchy {
    std::vector<EntityId> above;  ///< the parent, or the entity followed
    std::vector<bool> follows;
    std::vector<EntityId> order;  ///< depth first: each entity, then all that hang from it
};

/// Throws Error, naming the entities, if the parents form a cycle.
[[nodiscard]] Hierarchy make_hierarchy(const Sequence& sequence, std::vector<EntityId> parents);

/// As declared, before any parent track.
[[nodiscard]] Hierarchy rest_hierarchy(const Sequence& sequence);
[[nodiscard]] Hierarchy hierarchy_at(const Sequence& sequence, Time time);

/// The times at which a parent track has a key, rising.
[[nodiscard]] std::vector<Time> reparent_times(const Sequence& sequence);

/// Fills 12 rows of `world` for each entity from its 10 rows of `local`.
void compose_world(const Hierarchy& hierarchy, ConstRows local, std::size_t columns, Rows world);

[[nodiscard]] Transform local_in(ConstRows local, EntityId entity, std::size_t column);
[[nodiscard]] Affine world_in(ConstRows world, EntityId entity, std::size_t column);

}  // namespace animstep
