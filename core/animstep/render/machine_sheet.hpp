// Draws one play of a machine along time: its moves, its clips' weights, their events, and the switches.
#pragma once

#include <animstep/machine/player.hpp>
#include <animstep/render/image.hpp>

namespace animstep::machines {

/// `subject` is the event or switch to pick out.
[[nodiscard]] Image draw_machine_play(const MachinePlayer& start, MachineMoves moves, const std::string& title,
                                      const std::string& subject);

}  // namespace animstep::machines
