// Reports of what a user's game loop did.
#pragma once

#include <animstep/game/trial.hpp>
#include <animstep/io/json.hpp>
#include <animstep/render/image.hpp>
#include <animstep/timestep/simulate/simulation.hpp>

namespace animstep::cli {

/// As finding_json, with `step`, `timings` and `values`.
[[nodiscard]] Json fault_json(const GameFault& fault);

/// Which clocks it behaves like, and what its cap means.
[[nodiscard]] std::string likeness_sentence(const Trial& trial);

/// The same figures as for a clock. `given` is the trace that the session played, if any, and may know when its frames
/// were shown.
[[nodiscard]] Run run_of_session(const Trial& trial, const Session& session, const Trace* given,
                                 const std::string& label, LoopOptions loop, const Sequence* clip, DrawOptions draw,
                                 const FrameSink& sink = {});

/// A variable-step game's values against time at each rate, those at fault first.
[[nodiscard]] Image plot_game_values(const Trial& trial);

}  // namespace animstep::cli
