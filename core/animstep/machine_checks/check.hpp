// Proves that events and switches come right on every way through a machine, or finds the moves on which they don't.
#pragma once

#include <animstep/machine/player.hpp>
#include <animstep/machine/rules.hpp>

namespace animstep::machines {

struct MachineOptions {
    std::vector<MachineRule> rules;  ///< besides the machine's own
    std::optional<Rate> min_fps;
};

struct MachineVerdict : Verdict {
    std::vector<MachineMoves> moves;  ///< for each finding, those that show it
};

[[nodiscard]] MachineVerdict check_machine(const Machine& machine, const MachineOptions& options);

/// What goes wrong in these plays, each from the start.
[[nodiscard]] MachineVerdict check_machine_moves(const Machine& machine, const MachineOptions& options,
                                                 std::span<const MachineMoves> plays);

}  // namespace animstep::machines
