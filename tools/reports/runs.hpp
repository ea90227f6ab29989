// Reports of what clocks made of a trace.
#pragma once

#include <animstep/io/json.hpp>
#include <animstep/timestep/simulate/simulation.hpp>

namespace animstep::cli {

/// The clock's name, and the blend mode where it isn't the default.
[[nodiscard]] std::string run_label(const ClockSpec& clock, BlendMode blend);

[[nodiscard]] Json run_json(const Run& run);

/// One run in full, or several as a table. `metres` is the sequence's unit, if there is a sequence.
void print_runs(std::span<const Run> runs, std::optional<double> metres);

/// What a reader should know about where the display times came from.
[[nodiscard]] std::string_view display_note(DisplaySource source);

}  // namespace animstep::cli
