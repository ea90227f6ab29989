// What the review page shows of state machines. The typedefs in tools/viewer/graph.js describe it.
#pragma once

#include <animstep/machine/machine.hpp>
#include <animstep/machine/moves.hpp>

#include "reports/suite_result.hpp"

namespace animstep::cli {

/// The moves that show a finding.
struct Counterexample {
    const Machine* machine = nullptr;
    machines::MachineMoves moves;
    std::string subject;
    std::string message;
};

/// The graphs with what changed in them, and then each counterexample on its graph, named by its message. Empty if
/// neither version has a machine.
[[nodiscard]] std::vector<PageClip> page_machines(const Setup& before, const Setup& after,
                                                  std::span<const Counterexample> plays);

}  // namespace animstep::cli
