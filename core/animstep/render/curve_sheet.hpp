// Plots a clip's values, switches, sprites, events and joints against time.
#pragma once

#include <animstep/diff/diff.hpp>
#include <animstep/render/sheet.hpp>

namespace animstep {

/// `joints` are patterns, as `track_rows` takes them. Each scene of a chain is plotted whole.
[[nodiscard]] DrawnSheet draw_curves(const Sequence& sequence, Time from, Time to, std::span<const std::string> joints);

/// Before and after together, with the stretches in which they differ shaded.
[[nodiscard]] DrawnSheet draw_curves(const ClipDiff& diff, std::span<const std::string> joints);

}  // namespace animstep
