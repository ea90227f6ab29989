#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/parallel.hpp>
#include <animstep/timestep/traces/comparison.hpp>
#include <animstep/timestep/traces/noise.hpp>
#include <numeric>

namespace animstep {
namespace {

struct ComparedFigure {
    std::string_view name;
    std::string_view words;
    bool is_time;
    double least_share;  // runs differ by this much in ways that no single run shows, such as the chip's temperature
};

constexpr std::array compared_figures{ComparedFigure{"mean_ms", "the mean frame", true, 0.03},
                                      ComparedFigure{"usual_ms", "the usual frame", true, 0.03},
                                      ComparedFigure{"slow_ms", "the slowest frame of a spell", true, 0.1},
                                      ComparedFigure{"hitches", "hitches in 1,000 frames", false, 0.25}};

using StretchFigures = std::array<double, compared_figures.size()>;

std::span<const Time> stretch_of(std::span<const Time> frames, std::size_t index, std::size_t count) {
    const std::size_t first = frames.size() * index / count;
    return frames.subspan(first, frames.size() * (index + 1) / count - first);
}

/// Of a long stretch, a few thousand frames tell it well enough. A prime step keeps clear of a game's own rhythms.
Time usual_frame(std::span<const Time> frames) {
    std::vector<Time> some(std::min<std::size_t>(frames.size(), 4096));
    for (std::size_t i = 0; i < some.size(); ++i) some[i] = frames[i * 1'000'000'007 % frames.size()];
    const auto middle = some.begin() + std::ssize(some) / 2;
    std::nth_element(some.begin(), middle, some.end());
    return *middle;
}

StretchFigures figures_of_stretch(std::span<const Time> frames, Time usual, Time hitch, std::size_t spell) {
    const std::size_t spells = frames.size() / spell;
    double slowest = 0;
    for (std::size_t i = 0; i < spells; ++i) slowest += std::ranges::max(stretch_of(frames, i, spells)).milliseconds();
    const auto count = static_cast<double>(frames.size());
    const auto hitches = std::ranges::count_if(frames, [&](Time frame) { return frame > hitch; });
    return {std::accumulate(frames.begin(), frames.end(), Time{}).milliseconds() / count, usual.milliseconds(),
            slowest / static_cast<double>(spells), 1000 * static_cast<double>(hitches) / count};
}

/// One part of a route that got slower, or faster, is a single long spell, which the noise would excuse. It is real if
/// it is a quarter of the whole, and no stretch went the other way. The differences are shares.
bool changed_in_part(std::span<const double> differences) {
    const auto beyond = [&](double share) {
        return static_cast<std::size_t>(
            std::ranges::count_if(differences, [&](double each) { return each / share > 1; }));
    };
    return (beyond(0.1) * 4 >= compared_stretches && beyond(-0.03) == 0) ||
           (beyond(-0.1) * 4 >= compared_stretches && beyond(0.03) == 0);
}

Finding worse_finding(const FigureChange& change) {
    const std::string message = change.is_time
                                    ? fmt::format("{} went from {:.2f} to {:.2f} ms, where noise explains {:.2f}",
                                                  change.words, change.before, change.after, change.noise)
                                    : fmt::format("{} went from {:.1f} to {:.1f}, where noise explains {:.1f}",
                                                  change.words, change.before, change.after, change.noise);
    return {.check = checks::worse,
            .subject = std::string(change.name),
            .message = message,
            .size = change.after - change.before};
}

}  // namespace

TraceComparison compare_traces(const Trace& before, const Trace& after) {
    const std::size_t fewest = std::min(before.deltas.size(), after.deltas.size());
    const std::size_t stretches = std::min(compared_stretches, fewest / 4);
    const std::size_t spell = std::min<std::size_t>(fewest / stretches, 100);
    std::vector<std::array<StretchFigures, 2>> pairs(stretches);
    parallel_for(stretches, [&](std::size_t i) {
        const std::array frames{stretch_of(before.deltas, i, stretches), stretch_of(after.deltas, i, stretches)};
        const std::array usual{usual_frame(frames[0]), usual_frame(frames[1])};
        // One bar for both, so that a run doesn't gain hitches by getting faster.
        for (const std::size_t side : {0, 1})
            pairs[i][side] = figures_of_stretch(frames[side], usual[side], std::max(usual[0], usual[1]) * 2, spell);
    });

    TraceComparison comparison;
    comparison.evidence.count("frames", before.deltas.size() + after.deltas.size());
    for (std::size_t k = 0; k < compared_figures.size(); ++k) {
        const ComparedFigure& figure = compared_figures[k];
        FigureChange change{figure.name, figure.words, figure.is_time};
        std::vector<double> differences;
        for (const auto& [old, now] : pairs) {
            change.before += old[k] / static_cast<double>(stretches);
            change.after += now[k] / static_cast<double>(stretches);
            // Times as shares, so that a heavy scene or one loading screen counts no more than the rest.
            differences.push_back((now[k] - old[k]) / (figure.is_time ? std::max((now[k] + old[k]) / 2, 1e-9) : 1));
        }
        const NoisyMean rise = mean_and_noise(differences);
        const double unit = figure.is_time ? (change.before + change.after) / 2 : 1;
        change.noise = std::max(figure.name == "mean_ms" && changed_in_part(differences) ? 0 : rise.noise * unit,
                                figure.least_share * change.before);
        const double grew = change.after - change.before;
        change.direction = std::min(rise.mean * unit, grew) > change.noise    ? 1
                           : std::max(rise.mean * unit, grew) < -change.noise ? -1
                                                                              : 0;
        comparison.figures.push_back(change);
        if (change.direction > 0) comparison.findings.push_back(worse_finding(change));
    }
    return comparison;
}

}  // namespace animstep
