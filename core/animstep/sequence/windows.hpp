// Lets rules name an on-and-off track, such as a hitbox's `monitoring`, as a range.
#pragma once

#include <animstep/sequence/sequence.hpp>

namespace animstep {

/// Whether the track does nothing but jump between 0 and 1.
[[nodiscard]] bool is_switch(const Track& track);

struct SwitchSpan {
    Time from;
    Time until;
};

/// The stretches in which such a track is on, or off.
[[nodiscard]] std::vector<SwitchSpan> windows_of(const Sequence& scene, const Track& track, bool on);

/// Where a rule names no event but does name a track that is only ever 0 or 1, adds a range for each stretch in which
/// that track is 1, and gives the rule that range's full name. `NAME=false` is the stretches of 0, and so is a bare
/// `disabled`. The start of a name may be left out. Throws Error if that leaves several tracks.
void add_windows_for_rules(Sequence& scene);

/// Whether add_windows_for_rules made the track. It repeats another, so a diff leaves it out.
[[nodiscard]] bool is_windows_track(const Track& track);

/// Whether a name that add_windows_for_rules gave is a range of that track, or an end of one.
[[nodiscard]] bool is_window_of(std::string_view name, std::string_view track);

/// Of the tracks that a rule could name.
[[nodiscard]] std::vector<std::string> switch_names(const Sequence& scene);

}  // namespace animstep
