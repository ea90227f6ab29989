#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/limits.hpp>
#include <animstep/timestep/traces/trace_stats.hpp>

namespace animstep {

Time total_time(std::span<const Time> deltas) {
    Time total;
    for (const Time delta : deltas) {
        total += delta;
        if (total > milliseconds(limits::trace_days * 86'400'000)) {
            fail("the frames add up to more than the limit of {} days; check their unit", limits::trace_days);
        }
    }
    return total;
}

TraceStats trace_stats(const Trace& trace) {
    std::vector<Time> sorted = trace.deltas;
    std::ranges::sort(sorted);
    const auto percentile = [&](std::size_t percent) { return sorted[nearest_rank(sorted.size(), percent)]; };
    const auto fps = [](std::span<const Time> frames) {
        const Time total = total_time(frames);
        return total == Time{} ? 0 : static_cast<double>(frames.size()) / total.seconds();
    };
    return {.total = total_time(sorted),
            .shortest = sorted.front(),
            .median = percentile(50),
            .p90 = percentile(90),
            .p95 = percentile(95),
            .p99 = percentile(99),
            .longest = sorted.back(),
            .hitches = static_cast<std::size_t>(sorted.end() - std::ranges::upper_bound(sorted, percentile(50) * 2)),
            .never_shown = static_cast<std::size_t>(std::ranges::count(trace.shown, never_shown)),
            .mean_fps = fps(sorted),
            .low_fps = fps(std::span(sorted).last(sorted.size() / 100 + 1))};
}

}  // namespace animstep
