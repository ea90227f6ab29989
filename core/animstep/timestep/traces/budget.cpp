#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/timestep/traces/budget.hpp>

namespace animstep {

std::vector<std::pair<std::string, double>> trace_figures(const TraceStats& stats, std::size_t frames) {
    return {{"frames", frames},
            {"total_ms", stats.total.milliseconds()},
            {"frame_ms.min", stats.shortest.milliseconds()},
            {"frame_ms.median", stats.median.milliseconds()},
            {"frame_ms.p90", stats.p90.milliseconds()},
            {"frame_ms.p95", stats.p95.milliseconds()},
            {"frame_ms.p99", stats.p99.milliseconds()},
            {"frame_ms.max", stats.longest.milliseconds()},
            {"frame_ms.mean", stats.total.milliseconds() / static_cast<double>(std::max<std::size_t>(frames, 1))},
            {"mean_fps", stats.mean_fps},
            {"low_fps", stats.low_fps},
            {"hitches", stats.hitches},
            {"never_shown", stats.never_shown}};
}

std::string trace_figure_for(const std::string& typed) {
    if (typed == "p50_ms" || typed == "frame_ms.p50") return "frame_ms.median";
    if (typed == "one_percent_low" || typed == "one_percent_low.fps") return "low_fps";
    for (const char* part : {"min", "median", "p90", "p95", "p99", "max", "mean"}) {
        if (typed == fmt::format("{}_ms", part)) return fmt::format("frame_ms.{}", part);
    }
    return typed;
}

Verdict judge_budget(const Trace& trace, std::span<const Limit> limits) {
    Verdict verdict;
    if (std::ranges::all_of(limits, &Limit::of_run)) return verdict;
    for (const auto& [figure, value] : trace_figures(trace_stats(trace), trace.deltas.size())) {
        for (const Limit& limit : limits) {
            if (limit.of_run || limit.figure != figure) continue;
            if (figure == "never_shown" && trace.shown.empty()) {
                verdict.evidence.skip("the limit on never_shown, since the trace has no display times",
                                      checks::not_judged);
                continue;
            }
            verdict.evidence.count("limits", 1);
            const bool is_rate = figure.ends_with("_fps");
            // Frame times are rounded, so 16.667 ms has to count as 60 fps.
            if (is_rate ? value + 0.005 >= limit.most : value <= limit.most) continue;
            verdict.findings.push_back({.check = checks::limit,
                                        .subject = figure,
                                        .message = fmt::format("{} is {}, {} the limit of {}", figure,
                                                               trimmed_decimals(value, is_rate ? 2 : 6),
                                                               is_rate ? "under" : "over", limit.most),
                                        .size = value});
        }
    }
    return verdict;
}

}  // namespace animstep
