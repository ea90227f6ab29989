// The search for frame timings that break a game's loop.
#pragma once

#include <animstep/game/trial.hpp>

namespace animstep {

/// Tries the probes and then `cases` seeded timings, a batch to a launch. Each fault's `shown_by` is the fewest and
/// roundest frames found that show it.
[[nodiscard]] GameVerdict stress_game(const Game& game, const GameDemands& demands, std::uint64_t seed,
                                      std::size_t cases);

}  // namespace animstep
