// The frame times of one run of a game.
#pragma once

#include <animstep/base/time.hpp>
#include <limits>
#include <span>
#include <vector>

namespace animstep {

/// In `Trace::shown`: the frame was made but never reached the screen.
inline constexpr Time never_shown{std::numeric_limits<std::int64_t>::min()};

/// The frames of one run of a game. The optional arrays are empty, or have an entry for every frame.
struct Trace {
    std::vector<Time> deltas;      ///< frame times, as the capture reports them
    std::vector<Time> cpu_deltas;  ///< optional: differences of CPU start times
    std::vector<Time> shown;       ///< optional: when each frame reached the screen, from any origin

    /// What the game measured, and so what its clock is fed.
    [[nodiscard]] std::span<const Time> measured() const { return cpu_deltas.empty() ? deltas : cpu_deltas; }
};

}  // namespace animstep
