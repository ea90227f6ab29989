// Finds the parameters to set, so that a machine takes one way and no other.
#pragma once

#include <animstep/machine/player.hpp>

namespace animstep::machines {

struct Steering {
    MachineMoves moves;
    bool meets_wanted = true;
    bool avoids_all = true;
};

/// Meets `wanted`, and as far as that allows keeps every way out of the two places and their parents from being open.
[[nodiscard]] Steering steer(const MachinePlayer& player, const Requirements& wanted, std::size_t from,
                             std::size_t goal);

}  // namespace animstep::machines
