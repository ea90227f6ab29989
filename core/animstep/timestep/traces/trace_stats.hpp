// Percentiles, hitches and lows of a trace.
#pragma once

#include <animstep/timestep/traces/trace.hpp>

namespace animstep {

/// The sum. Throws Error past the limit on a trace's length.
[[nodiscard]] Time total_time(std::span<const Time> deltas);

/// Percentiles are by nearest rank.
struct TraceStats {
    Time total;
    Time shortest;
    Time median;
    Time p90;
    Time p95;
    Time p99;
    Time longest;
    std::size_t hitches = 0;  ///< frames longer than twice the median
    std::size_t never_shown = 0;
    double mean_fps = 0;
    double low_fps = 0;  ///< the "1% low": 1 over the mean time of the slowest floor(N / 100) + 1 frames
};

/// The trace has at least one frame.
[[nodiscard]] TraceStats trace_stats(const Trace& trace);

/// The index, in rising order, of the value that `percent` of `count` values don't exceed.
[[nodiscard]] constexpr std::size_t nearest_rank(std::size_t count, std::size_t percent) {
    return (count * percent + 99) / 100 - 1;
}

}  // namespace animstep
