// Holds what a player fired against what was due.
#pragma once

#include <animstep/base/finding.hpp>
#include <animstep/events/due_in_script.hpp>

namespace animstep {

/// A logged event, and the firing that it answers, if any.
struct Firing {
    std::string name;
    std::size_t move = 0;
    std::optional<Due> due;
};

/// Holds a script's log against what was due, and adds findings for what was lost, doubled, unexpected or out of
/// order.
[[nodiscard]] std::vector<Firing> judge_log(const Script& script, const Log& log, const ScriptSignals& all_signals,
                                            std::span<const Due> due, Time slack, Findings& findings);

/// "frame 12 at 60 fps", or "frame 12 (moves.jsonl:14)".
[[nodiscard]] std::string describe_frame(const Script& script, std::size_t move);

}  // namespace animstep
