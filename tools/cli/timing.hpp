// The options for traces, clocks, frames and players that several commands share.
#pragma once

#include <animstep/events/check.hpp>
#include <animstep/formats/captures/capture.hpp>
#include <animstep/timestep/simulate/stage.hpp>

#include "cli/command.hpp"
#include "engines/adapters.hpp"

namespace animstep::cli {

[[nodiscard]] Options stream_options();
[[nodiscard]] Capture open_capture(const Arguments& arguments, std::string_view name);
[[nodiscard]] StreamChoice read_stream_choice(const Arguments& arguments);

/// The chosen stream of --trace. Prints the warnings.
[[nodiscard]] Trace open_trace(const Arguments& arguments);

inline constexpr std::string_view display_unused =
    "the trace has display times of its own, so they are used in place of the display's rate";

[[nodiscard]] Options clock_options();

/// `capped` if none is named; `all` stands for every clock.
[[nodiscard]] std::vector<ClockSpec> read_clocks(const Arguments& arguments);

/// How frames are run and drawn.
[[nodiscard]] Options frame_options();
[[nodiscard]] LoopOptions read_loop_options(const Arguments& arguments, std::optional<Rate> rate);

/// One for each --blend.
[[nodiscard]] std::vector<DrawOptions> read_draw_options(const Arguments& arguments, std::optional<Vec2> view);

/// "16x9", "16,9" or just a width.
[[nodiscard]] Vec2 parse_view_size(std::string_view text);

/// The command that the option names, with --timeout.
[[nodiscard]] Adapter read_adapter(const Arguments& arguments, const std::string& option);

[[nodiscard]] Option game_option();

/// Who plays the events, and how they are judged.
[[nodiscard]] Options event_options();
[[nodiscard]] CheckOptions read_check_options(const Arguments& arguments);

}  // namespace animstep::cli
