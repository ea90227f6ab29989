// Each engine's policy for turning frame times into steps. The table in clock.cpp names them.
#pragma once

#include <animstep/timestep/clock.hpp>

namespace animstep {

[[nodiscard]] std::unique_ptr<Clock> make_capped_clock(const ClockSpec& spec);
[[nodiscard]] std::unique_ptr<Clock> make_uncapped_clock(const ClockSpec& spec);
[[nodiscard]] std::unique_ptr<Clock> make_variable_clock(const ClockSpec& spec);
[[nodiscard]] std::unique_ptr<Clock> make_snapped_clock(const ClockSpec& spec);
[[nodiscard]] std::unique_ptr<Clock> make_bevy_clock(const ClockSpec& spec);
[[nodiscard]] std::unique_ptr<Clock> make_vixen_clock(const ClockSpec& spec);
[[nodiscard]] std::unique_ptr<Clock> make_unity_clock(const ClockSpec& spec);

/// Godot 4's timer: its jitter fix, step limit and, if `spec.smooth`, its delta smoother.
[[nodiscard]] std::unique_ptr<Clock> make_godot_clock(const ClockSpec& spec);

/// Whether the clock of this name can be given a setting such as `max-steps`.
[[nodiscard]] bool takes_setting(std::string_view clock, std::string_view setting);

}  // namespace animstep
