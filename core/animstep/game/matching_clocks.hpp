// A game's loop beside our own clocks: which of them it matches, and the same figures for it.
#pragma once

#include <animstep/game/timekeeping.hpp>
#include <animstep/timestep/clock.hpp>

namespace animstep {

/// The fixed-step clocks that give the same steps in all these sessions, but for a step that rounding moves by a frame.
/// Each is named as --clock takes it, with the game's own cap where the clock's default is another.
[[nodiscard]] std::vector<std::string> clocks_like(std::span<const Session> sessions, const Capacity& capacity);

/// As --clock takes it, for a variable-step game with that cap on its deltas.
[[nodiscard]] std::string variable_clock_like(std::optional<Time> cap);

/// Repeats the session's steps and alpha, and works out the time that it dropped. The session outlives it.
[[nodiscard]] std::unique_ptr<Clock> make_replay_clock(const Session& session, const Capacity& capacity);

}  // namespace animstep
