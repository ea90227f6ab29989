// The options for traces, clocks, frames and players that several commands share.
#pragma once

#include <animstep/events/check.hpp>
#include <animstep/formats/captures/capture.hpp>
#include <animstep/timestep/simulate/stage.hpp>

#include "cli/command.hpp"
#include "cli/settings.hpp"
#include "engines/adapters.hpp"

namespace animstep::cli {

/// The chosen stream of --trace. Prints the warnings.
[[nodiscard]] Trace open_trace(const Arguments& arguments);

inline constexpr std::string_view display_unused =
    "the trace has display times of its own, so they are used in place of the display's rate";

[[nodiscard]] Options clock_options();

/// How frames are run and drawn.
[[nodiscard]] Options frame_options();
[[nodiscard]] LoopOptions read_loop_options(const Arguments& arguments, std::optional<Rate> rate);

/// One for each --blend.
[[nodiscard]] std::vector<DrawOptions> read_draw_options(const Arguments& arguments, std::optional<Vec2> view);

/// "16x9", "16,9" or just a width.
[[nodiscard]] Vec2 parse_view_size(std::string_view text);

/// One of the settings' commands, with their timeout.
[[nodiscard]] Adapter adapter_of(const CaseSettings& settings, std::vector<std::string> words, const Path& folder = {});

/// The settings' game, driven through its adapter or by its clock.
[[nodiscard]] Game game_of(const CaseSettings& settings, const Path& folder = {});

/// The game, and how it is run and judged.
[[nodiscard]] Options game_options();

/// A finding for each limit that the run breaks.
[[nodiscard]] Verdict judge_limits(const Run& run, std::span<const Limit> limits);

/// A gap, if the limits count what is drawn of the clip and the trace ends before it does.
[[nodiscard]] Verdict unreached_by_limits(const Trace& trace, const Sequence* clip, std::span<const Limit> limits);

/// Who plays the events, and how they are judged.
[[nodiscard]] Options event_options();
[[nodiscard]] CheckOptions read_check_options(const Arguments& arguments);

}  // namespace animstep::cli
