// The frame timings that a driven game is tried on.
#pragma once

#include <animstep/base/random.hpp>
#include <animstep/game/session.hpp>

namespace animstep {

/// Ten seconds' worth each, at 60 Hz: fast, slow, jittery and uneven frames, hitches, empty frames and a stall.
[[nodiscard]] std::vector<Pacing> probes_for(Rate hz);

/// A few stretches at different rates, with odd frames among them.
[[nodiscard]] Pacing random_pacing(Rate hz, Random& random, std::size_t number);

/// One step a frame, clear of the steps' boundaries, which shows the state after every step.
[[nodiscard]] Pacing reference_for(Rate hz, std::int64_t steps);

/// Uneven frames that need no rate, for playing twice.
[[nodiscard]] Pacing repeated_probe();

}  // namespace animstep
