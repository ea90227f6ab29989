// Runs one trace through one clock, and holds the figures to limits.
#pragma once

#include <animstep/timestep/simulate/artifacts.hpp>
#include <animstep/timestep/simulate/metrics.hpp>
#include <animstep/timestep/traces/budget.hpp>
#include <functional>

namespace animstep {

/// One trace through one clock.
struct Run {
    ClockSpec clock;
    BlendMode blend = BlendMode::guarded;
    DisplaySource display = DisplaySource::deltas;
    Metrics metrics;
    Artifacts artifacts;
    bool spiralled = false;  ///< stopped early, because each frame's steps made the next frame longer still
};

/// Gets each frame, its animation error in milliseconds if it has one, and its picture if there is a sequence.
using FrameSink = std::function<void(const Frame&, std::optional<double> error, const Picture*)>;

/// `sequence` may be null, for the clock's figures alone.
[[nodiscard]] Run simulate(const Trace& trace, const ClockSpec& clock, const LoopOptions& loop_options,
                           const Sequence* sequence, const DrawOptions& draw_options, const FrameSink& sink = {});

/// Throws Error for an unknown figure.
[[nodiscard]] Limit make_limit(std::string_view figure, std::string_view most);

/// A sentence for each limit of a run's that it breaks.
[[nodiscard]] std::vector<std::string> broken_limits(const Run& run, std::span<const Limit> limits);

}  // namespace animstep
