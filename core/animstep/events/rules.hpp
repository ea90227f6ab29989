// Judges a file's own rules on what fired.
#pragma once

#include <animstep/events/judge.hpp>

namespace animstep {

/// Judges the clip's rules on what fired, up to the script's first seek or move backwards.
/// With `wall_gaps`, two events that must be a time apart must be so on the wall clock too, not only in the clip.
void judge_rules(const Script& script, std::span<const Signal> signals, std::span<const Firing> firings, bool wall_gaps,
                 Findings& findings);

}  // namespace animstep
