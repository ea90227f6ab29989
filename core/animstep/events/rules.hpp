// Judges a file's own rules on what fired.
#pragma once

#include <animstep/events/judge.hpp>

namespace animstep {

struct RuleScope {
    bool wall_gaps = true;  ///< events that must be a time apart must be so on the wall clock too, not only in the clip
    bool any_speed = true;  ///< a change of speed doesn't end the judging
};

/// The clip's time after each move, up to the first that seeks, turns back, stops or changes clip. Rules are judged
/// that far.
[[nodiscard]] std::vector<Time> played_straight(const Script& script, RuleScope scope = {});

/// Judges the clip's rules on what fired. Returns how many faults it excused because their frames were too slow.
std::size_t judge_rules(const Script& script, std::span<const Signal> signals, std::span<const Firing> firings,
                        RuleScope scope, Findings& findings);

}  // namespace animstep
