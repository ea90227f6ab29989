#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/timestep/simulate/advice.hpp>
#include <animstep/timestep/traces/trace_stats.hpp>
#include <cmath>
#include <numeric>

namespace animstep {

namespace {

constexpr double least_error_gap_ms = 0.1;  // under a hundredth of a frame at 60 fps, which nobody sees
constexpr double least_error_gap_share = 0.05;

auto flaws_of(const Run& run) { return std::pair(!drawback_of(run).empty(), !run.artifacts.listed.empty()); }

/// One hitch can decide an rms, and the next capture won't have that hitch.
bool is_clearly_worse(const Run& run, const Run& better) {
    if (flaws_of(run) != flaws_of(better)) return true;
    const double gap = run.metrics.rms_error - better.metrics.rms_error;
    if (gap <= std::max(least_error_gap_ms, least_error_gap_share * run.metrics.rms_error)) return false;
    std::vector<double> differences;
    for (std::size_t i = 0; i < compared_stretches; ++i)
        differences.push_back(std::sqrt(run.metrics.squared_errors[i]) - std::sqrt(better.metrics.squared_errors[i]));
    return mean_and_noise(differences).is_real();
}

std::string why_best(std::span<const Run> runs, const ClockAdvice& advice) {
    const std::size_t tied = advice.best().size();
    const Run& best = runs[advice.ranking[0]];
    if (!drawback_of(best).empty())
        return tied > 1 ? "tie, and none can be advised" : fmt::format("comes first, though {}", drawback_of(best));
    const double error = best.metrics.rms_error;
    if (tied > 1) {
        const std::string least = fmt::format("{:.2f}", error);
        const std::string most = fmt::format("{:.2f}", runs[advice.best().back()].metrics.rms_error);
        return fmt::format("tie: this capture can't tell them apart ({} ms of animation error, rms)",
                           least == most ? least : least + " to " + most);
    }
    const Run& next = runs[advice.ranking[1]];
    const double drift = std::round(std::abs(best.metrics.drift));
    return fmt::format(
        "suits this capture best: {}, and {}",
        flaws_of(next) == flaws_of(best)
            ? fmt::format("its motion is the most even ({:.2f} ms of animation error, rms, where the next has {:.2f})",
                          error, next.metrics.rms_error)
            : fmt::format("the others {}",
                          drawback_of(next).empty() ? "draw artifacts or have a drawback" : "have a drawback"),
        drift == 0 ? "it keeps wall time"
                   : fmt::format("it ends {} ms {} wall time", drift, best.metrics.drift < 0 ? "behind" : "ahead of"));
}

/// No faster than the usual frame, and with at most two steps in nine frames of ten. A hitch is the cap's business, and
/// no reason to step slowly all the time.
void advise_rate(const Trace& trace, ClockAdvice& advice) {
    const TraceStats stats = trace_stats(Trace{{trace.measured().begin(), trace.measured().end()}});
    for (const std::int64_t hz : {30, 60, 90, 120, 144, 240}) {
        if (stats.median * hz <= milliseconds(1050) && stats.p90 * hz <= milliseconds(2100)) advice.hz = Rate{hz};
    }
    const std::string frames = fmt::format("the usual frame takes {:.1f} ms, and 90% take at most {:.1f} ms",
                                           stats.median.milliseconds(), stats.p90.milliseconds());
    advice.rate =
        advice.hz ? fmt::format("These frames keep up with {} Hz: {}.", advice.hz->numerator, frames)
                  : fmt::format("No step rate is advised, since these frames don't keep up with 30 Hz: {}.", frames);
}

}  // namespace

std::string_view drawback_of(const Run& run) {
    if (run.spiralled) return "it spiralled";
    if (!run.clock.fixed()) return "its results depend on the frame rate";
    return run.clock.model == "uncapped" && !run.clock.max_delta ? "a stall can make it spiral" : "";
}

ClockAdvice advise(std::span<const Run> runs, const Trace& trace) {
    ClockAdvice advice{std::vector<std::size_t>(runs.size()), std::vector<std::size_t>(runs.size())};
    std::iota(advice.ranking.begin(), advice.ranking.end(), 0);
    std::ranges::stable_sort(advice.ranking, {}, [&](std::size_t i) {
        return std::pair(flaws_of(runs[i]), std::round(runs[i].metrics.rms_error * 100));
    });
    // Each rank goes to the best that is left, with all that aren't clearly worse.
    for (auto first = advice.ranking.begin(); first != advice.ranking.end();) {
        const auto rank = static_cast<std::size_t>(first - advice.ranking.begin()) + 1;
        const Run& leader = runs[*first];
        const auto end = std::stable_partition(first, advice.ranking.end(),
                                               [&](std::size_t i) { return !is_clearly_worse(runs[i], leader); });
        for (; first != end; ++first) advice.ranks[*first] = rank;
    }
    advice.reason = why_best(runs, advice);
    advise_rate(trace, advice);
    return advice;
}

}  // namespace animstep
