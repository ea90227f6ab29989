// The frame timings that a driven game is tried on.
#pragma once

#include <animstep/base/random.hpp>
#include <animstep/game/demands.hpp>

namespace animstep {

// `like` is any session of the game, for its rate and its kind.

/// Ten seconds' worth each, at 60 Hz: fast, slow, jittery and uneven frames and hitches. A fixed-step game also gets
/// empty frames and a stall.
[[nodiscard]] std::vector<Pacing> probes_for(const Session& like, const GameDemands& demands);

/// What the other sessions are held against, for at least so many steps. For a fixed-step game it is one step a frame,
/// clear of the steps' boundaries, and otherwise 144 fps.
[[nodiscard]] Pacing reference_for(const Session& like, const GameDemands& demands, std::int64_t steps);

/// The same presses: first at one step a frame, and then in frames that run no step, and several.
[[nodiscard]] std::vector<Pacing> press_probes_for(const Session& like, const GameDemands& demands,
                                                   const std::string& input);

/// The nearest frame that a search may give the game: no slower than the user's, and for a variable-step game one that
/// it must keep up with, or a hitch.
[[nodiscard]] Time judged_frame(const Session& like, const GameDemands& demands, Time frame);

/// A few stretches at different rates, with odd frames among them.
[[nodiscard]] Pacing random_pacing(const Session& like, const GameDemands& demands, Random& random, std::size_t number);

/// Uneven frames that need no rate, for playing twice.
[[nodiscard]] Pacing repeated_probe();

/// In whole nanoseconds, as a game's timer would give them, and with no drift.
[[nodiscard]] Pacing steady_pacing(std::string name, Rate rate, Time length);

}  // namespace animstep
