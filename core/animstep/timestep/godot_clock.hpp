#pragma once

#include <animstep/timestep/clock.hpp>

namespace animstep {

/// Godot 4's timer: its jitter fix, step limit and, if `spec.smooth`, its delta smoother.
[[nodiscard]] std::unique_ptr<Clock> make_godot_clock(const ClockSpec& spec);

}  // namespace animstep
