// Pairs the entities of two versions of a clip.
#pragma once

#include <animstep/measure/names.hpp>
#include <animstep/sequence/sampler.hpp>

namespace animstep {

/// For each entity of `a`, the one in `b` that is the same thing, or no_entity. Names decide where they can. Unnamed
/// and same-named entities are told apart by parent, descendants and motion, never by their place in the file. An
/// entity left over was renamed if `pair_names` says so, or if one left over in `b` has its place and either its pose
/// or its branch's structure.
[[nodiscard]] std::vector<EntityId> match_entities(const Sampler& a, const Sampler& b, const NameMap& map = {});

/// Whether the two are paired, or are both no_entity.
[[nodiscard]] inline bool are_partners(std::span<const EntityId> match, EntityId ours, EntityId theirs) {
    return ours == no_entity ? theirs == no_entity : theirs != no_entity && match[ours] == theirs;
}

}  // namespace animstep
