#pragma once

#include <animstep/verify/due.hpp>
#include <animstep/verify/finding.hpp>

namespace animstep {

/// A logged event, and the firing that it answers, if any.
struct Firing {
    std::string name;
    std::size_t move = 0;
    std::optional<Due> due;
};

/// Holds a session's log against what was due, and adds findings for what was lost, doubled, unexpected or out of
/// order.
[[nodiscard]] std::vector<Firing> judge_log(const Session& session, std::span<const Signal> signals,
                                            std::span<const Due> due, Time slack, Findings& findings);

/// "frame 12 at 60 fps", or "frame 12 (moves.jsonl:14)".
[[nodiscard]] std::string describe_frame(const Session& session, std::size_t move);

}  // namespace animstep
