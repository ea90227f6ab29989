// Pairs the entities of two versions of a clip.
#pragma once

#include <animstep/sequence/sampler.hpp>

namespace animstep {

/// For each entity of `a`, the one in `b` that is the same thing, or no_entity. Names decide where they can. Unnamed
/// and same-named entities are told apart by parent, descendants and motion, never by their place in the file. An
/// entity left over that has the place and the pose of one left over in `b` was renamed.
[[nodiscard]] std::vector<EntityId> match_entities(const Sampler& a, const Sampler& b);

/// Whether the two are paired, or are both no_entity.
[[nodiscard]] inline bool are_partners(std::span<const EntityId> match, EntityId ours, EntityId theirs) {
    return ours == no_entity ? theirs == no_entity : theirs != no_entity && match[ours] == theirs;
}

}  // namespace animstep
