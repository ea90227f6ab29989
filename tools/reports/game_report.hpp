// Reports of what a user's game loop did.
#pragma once

#include <animstep/game/trial.hpp>
#include <animstep/io/json.hpp>
#include <animstep/timestep/simulate/simulation.hpp>

namespace animstep::cli {

/// As finding_json, with `step` and `timings`.
[[nodiscard]] Json fault_json(const GameFault& fault);

/// Which clocks it behaves like, and what its cap means.
[[nodiscard]] std::string likeness_sentence(const Trial& trial);

/// The same figures as for a clock. `trace` has the session's frame times, and may know when they were shown.
[[nodiscard]] Run run_of_session(const Session& session, const Capacity& capacity, const Trace& trace,
                                 const std::string& label, LoopOptions loop, const Sequence* clip, DrawOptions draw,
                                 const FrameSink& sink = {});

}  // namespace animstep::cli
