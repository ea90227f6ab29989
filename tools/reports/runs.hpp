// Reports of what clocks made of a trace.
#pragma once

#include <animstep/io/json.hpp>
#include <animstep/timestep/simulate/advice.hpp>

namespace animstep::cli {

/// The clock's name, and the blend mode where it isn't the default.
[[nodiscard]] std::string run_label(const ClockSpec& clock, BlendMode blend);

[[nodiscard]] Json run_json(const Run& run);

/// Each run's, in their own order. With advice, each has its `rank`.
[[nodiscard]] Json runs_json(std::span<const Run> runs, const std::optional<ClockAdvice>& advice);

/// Which clock and rate suit the capture.
[[nodiscard]] Json advice_json(std::span<const Run> runs, const ClockAdvice& advice);

/// One run in full, or several as a table, which with advice is ranked and follows the verdict. `metres` is the
/// sequence's unit, if there is a sequence.
void print_runs(std::span<const Run> runs, const std::optional<ClockAdvice>& advice, std::optional<double> metres);

/// What a reader should know about where the display times came from.
[[nodiscard]] std::string_view display_note(DisplaySource source);

}  // namespace animstep::cli
