// Holds a trace's own figures to limits.
#pragma once

#include <animstep/base/verdict.hpp>
#include <animstep/timestep/traces/trace_stats.hpp>

namespace animstep {

/// An upper bound on the size of a figure of a trace, or of a clock's run. For frames a second it is a lower bound.
struct Limit {
    std::string figure;  ///< "frame_ms.p99", "dropped_ms", "artifacts.streak"
    double most = 0;
    bool of_run = true;  ///< it takes a clock, or a game, to judge
};

/// "frame_ms.p99" and the rest, in the order that `trace` prints them.
[[nodiscard]] std::vector<std::pair<std::string, double>> trace_figures(const TraceStats& stats, std::size_t frames);

/// The name among those, for one that may be spelled as a key of `trace --json`, such as "p99_ms".
[[nodiscard]] std::string trace_figure_for(const std::string& typed);

/// By the limits that aren't a run's.
[[nodiscard]] Verdict judge_budget(const Trace& trace, std::span<const Limit> limits);

}  // namespace animstep
