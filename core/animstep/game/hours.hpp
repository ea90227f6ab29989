// Whether a game still keeps time after hours of play, as it doesn't with time in a 32-bit float.
#pragma once

#include <animstep/base/verdict.hpp>
#include <animstep/game/timekeeping.hpp>

namespace animstep {

/// First by one frame of many hours. A game that caps such a frame never sees them, so it is then played through them,
/// which takes a while, but only if its time grows coarser already within a minute. The `probes` came out right, and
/// the last is the reference. A game that fails to play all this leaves a gap.
[[nodiscard]] std::optional<GameFault> try_after_hours(const Game& game, std::span<const Session> probes,
                                                       const Capacity& capacity, const GameDemands& demands,
                                                       Evidence& evidence);

}  // namespace animstep
