// Every engine's clock behind one interface.
#pragma once

#include <animstep/base/time.hpp>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

namespace animstep {

/// What a clock decides for one frame.
struct ClockFrame {
    std::int64_t steps = 0;
    double alpha = 0;
    Time dropped;  ///< wall time that the game will never make up
};

/// One engine's policy for turning frame times into steps.
class Clock {
public:
    virtual ~Clock() = default;

    /// `delta` isn't negative.
    virtual ClockFrame advance(Time delta) = 0;
};

/// A clock and its limits. To reset one, make it again.
struct ClockSpec {
    std::string label = "capped";  ///< as typed
    std::string model = "capped";  ///< one of clock_names()
    Rate hz{60};
    std::optional<std::int64_t> max_steps;  ///< unset: the engine's own
    std::optional<Time> max_delta;
    Rate display{60};         ///< snapped
    double jitter_fix = 0.5;  ///< godot
    bool smooth = false;      ///< godot

    /// False for `variable`, whose one step a frame is as long as the frame.
    [[nodiscard]] bool fixed() const { return model != std::string_view("variable"); }
};

[[nodiscard]] std::vector<std::string_view> clock_names();

/// From `capped` or `capped,max-steps=8`. The step rate is the text's own `hz=`, else `hz`, else the engine's default.
[[nodiscard]] ClockSpec parse_clock(std::string_view text, std::optional<Rate> hz = {},
                                    std::optional<Rate> display = {});

[[nodiscard]] std::unique_ptr<Clock> make_clock(const ClockSpec& spec);

}  // namespace animstep
