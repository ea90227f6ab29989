// A machine's moves, and logs of them, as JSON Lines.
#pragma once

#include <animstep/io/json.hpp>
#include <animstep/machine/player.hpp>

namespace animstep::machines {

/// Moves from a fresh start.
struct MachinePlay {
    std::string machine;  ///< its name, if a `load` gives one
    MachineMoves moves;
};

/// What a line says that the engine did is passed over.
[[nodiscard]] std::vector<MachinePlay> parse_machine_moves(std::string bytes, const std::string& file);

/// An object for each frame, and for each other move.
[[nodiscard]] Json machine_moves_json(const MachineMoves& moves);

/// A `load` comes before each play that needs one. With `starts`, a player for each, every frame has what it did.
[[nodiscard]] std::string write_machine_moves(std::span<const MachinePlay> plays, const Readings& starts = {});

}  // namespace animstep::machines
