#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/timestep/simulate/advice.hpp>
#include <animstep/timestep/traces/trace_stats.hpp>
#include <cmath>
#include <numeric>
#include <tuple>

namespace animstep {

namespace {

/// As finely as the table shows them, so that no run wins by what a reader can't see.
auto merit_of(const Run& run) {
    return std::tuple(!drawback_of(run).empty(), !run.artifacts.listed.empty(), std::round(run.metrics.rms_error * 100),
                      std::round(std::abs(run.metrics.drift)));
}

std::string why_best(const Run& best, std::span<const Run> runs) {
    const auto [ruled_out, flawed, error, drift] = merit_of(best);
    if (ruled_out) return fmt::format("comes first, though {}", drawback_of(best));
    std::size_t equals = 0;
    double worst = 0;
    for (const Run& run : runs) {
        if (&run == &best || !drawback_of(run).empty()) continue;
        equals += std::get<2>(merit_of(run)) == error ? 1 : 0;
        worst = std::max(worst, run.metrics.rms_error);
    }
    const std::string rms = fmt::format("{:.2f} ms of animation error, rms", best.metrics.rms_error);
    const std::string evenness =
        equals > 0 ? fmt::format("its motion is as even as any ({}, like {})", rms, counted(equals, "other"))
        : worst > best.metrics.rms_error
            ? fmt::format("its motion is the most even ({}, where the others have up to {:.2f})", rms, worst)
            : "its motion has " + rms;
    const std::string time =
        drift == 0 ? "it keeps wall time"
                   : fmt::format("it ends {} ms {} wall time", drift, best.metrics.drift < 0 ? "behind" : "ahead of");
    return fmt::format("suits this capture best: {}, and {}", evenness, time);
}

}  // namespace

std::string_view drawback_of(const Run& run) {
    if (run.spiralled) return "it spiralled";
    if (!run.clock.fixed()) return "its results depend on the frame rate";
    return run.clock.model == "uncapped" && !run.clock.max_delta ? "a stall can make it spiral" : "";
}

ClockAdvice advise(std::span<const Run> runs, const Trace& trace) {
    ClockAdvice advice{std::vector<std::size_t>(runs.size())};
    std::iota(advice.ranking.begin(), advice.ranking.end(), 0);
    std::ranges::stable_sort(advice.ranking, {}, [&](std::size_t i) { return merit_of(runs[i]); });
    advice.reason = why_best(runs[advice.ranking[0]], runs);

    // No faster than the usual frame, and with at most two steps in all but the slowest frames.
    const TraceStats stats = trace_stats(Trace{{trace.measured().begin(), trace.measured().end()}});
    advice.hz = {10};
    for (const std::int64_t hz : {15, 20, 30, 60, 90, 120, 144, 240}) {
        if (stats.median * hz <= milliseconds(1050) && stats.p99 * hz <= milliseconds(2100)) advice.hz = {hz};
    }
    advice.rate = fmt::format(
        "Step at {} Hz or less: the usual frame takes {:.1f} ms, and 99% take at most {:.1f} ms, which is {} steps.",
        advice.hz.numerator, stats.median.milliseconds(), stats.p99.milliseconds(),
        trimmed_decimals(stats.p99.seconds() * advice.hz.hz(), 1));
    return advice;
}

}  // namespace animstep
