// What makes a loaded scene unplayable, or can't be what its author meant.
#pragma once

#include <animstep/base/finding.hpp>
#include <animstep/sequence/sequence.hpp>

namespace animstep {

/// Throws Error for what no command could play: a cycle of parents, a loop of no length, a rule about no event.
/// Warns of tracks that a later one overrides.
void validate_scene(const Sequence& scene, Diagnostics& warnings);

/// Whether there is no sensible way to play a clip with this content fault.
[[nodiscard]] inline bool is_fatal(const Finding& fault) {
    return fault.check == checks::range || (fault.check == checks::quaternion && fault.size == 0);
}

/// Events outside the duration, duplicates, backwards ranges, and quaternions that are zero or far from unit.
[[nodiscard]] std::vector<Finding> content_faults(const Sequence& scene);

/// "position of hero", "number health": what a track drives, for messages.
[[nodiscard]] std::string describe(const Sequence& scene, const Track& track);

/// "{count: hit, is: 1}", much as it is typed. `entity` is the name to give the rule's entity.
[[nodiscard]] std::string describe(const Rule& rule, std::string_view entity);

}  // namespace animstep
