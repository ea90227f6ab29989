// The frame timings that every driven game is tried on.
#pragma once

#include <animstep/game/session.hpp>

namespace animstep {

/// A stall that no loop should try to make up in full.
[[nodiscard]] Time long_stall(Rate hz);

/// Ten seconds' worth each, at 60 Hz: fast, slow, jittery and uneven frames, hitches, empty frames and a stall.
[[nodiscard]] std::vector<Pacing> probes_for(Rate hz);

/// One step a frame, clear of the steps' boundaries, which shows the state after every step.
[[nodiscard]] Pacing reference_for(Rate hz, std::int64_t steps);

/// Uneven frames that need no rate, for playing twice.
[[nodiscard]] Pacing repeated_probe();

}  // namespace animstep
