// Drives a game that keeps its own loop, by replacing its clock.
#pragma once

#include "engines/adapters.hpp"

namespace animstep::cli {

/// Each pacing gets a process of its own. Where the game waits out short frames, its session has the longer ones that
/// it ran. Throws Error on a system other than Linux.
[[nodiscard]] Game own_loop_game(const Adapter& adapter);

}  // namespace animstep::cli
