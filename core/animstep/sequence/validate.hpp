#pragma once

#include <animstep/sequence/sequence.hpp>

namespace animstep {

/// Throws Error for what no command could play: a cycle of parents, a loop of no length, a rule about no event.
/// Warns of tracks that a later one overrides.
void validate(const Sequence& scene, Warnings& warnings);

/// A key that loads but can't be what was meant.
struct ContentFault {
    std::string rule;
    std::string subject;  ///< the event or entity
    std::string message;
    Location where;
    Time time;
    bool fatal = false;  ///< there is no sensible way to play it
};

/// Events outside the duration, duplicates, backwards ranges, and quaternions that are zero or far from unit.
[[nodiscard]] std::vector<ContentFault> content_faults(const Sequence& scene);

/// The signal that a rule means by `name`: a range stands for its beginning.
[[nodiscard]] std::string signal_name(const Sequence& scene, const std::string& name);

/// "position of hero", "number health": what a track drives, for messages.
[[nodiscard]] std::string describe(const Sequence& scene, const Track& track);

}  // namespace animstep
