#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/timestep/simulate/simulation.hpp>
#include <cmath>

namespace animstep {
namespace {

std::map<std::string, double> figures_of(const Run& run) {
    const Metrics& m = run.metrics;
    std::map<std::string, double> figures{
        {"frames", m.frames},
        {"steps", m.steps},
        {"max_steps", m.histogram.empty() ? 0 : m.histogram.rbegin()->first},
        {"frames_without_step", m.frames_without_step},
        {"dropped_ms", m.dropped.milliseconds()},
        {"drift_ms", m.drift},
        {"age_ms.mean", m.mean_age},
        {"age_ms.max", m.max_age},
        {"animation_error_ms.rms", m.rms_error},
        {"animation_error_ms.p99", m.p99_error},
        {"animation_error_ms.max", m.max_error},
        {"spiral", run.spiralled ? 1 : 0},
    };
    for (std::size_t kind = 0; kind < artifact_names.size(); ++kind) {
        const auto count = static_cast<double>(run.artifacts.counts[kind]);
        figures["artifacts." + std::string(artifact_names[kind])] = count;
        figures["artifacts"] += count;
    }
    return figures;
}

}  // namespace

Run simulate(const Trace& trace, const ClockSpec& clock, const LoopOptions& loop_options, const Sequence* sequence,
             const DrawOptions& draw_options, const FrameSink& sink) {
    // The clock alone is quick, and tells at once if drawing would pass the limit.
    for (FrameLoop dry_run(trace, clock, loop_options); sequence != nullptr && dry_run.next();)
        require_playable(dry_run.frame());
    FrameLoop loop(trace, clock, loop_options);
    MetricsMeter meter(loop, trace.deltas.size(), draw_options.blend != BlendMode::none);
    std::optional<Stage> stage;
    if (sequence != nullptr) stage.emplace(*sequence, draw_options);
    ArtifactFinder finder;
    while (loop.next()) {
        const std::optional<double> error = meter.add();
        const Picture* picture = stage ? &stage->play(loop) : nullptr;
        if (picture != nullptr) finder.look(scenes_of(*sequence)[picture->scene], loop.frame(), *picture);
        if (sink) sink(loop.frame(), error, picture);
    }
    return {clock, draw_options.blend, loop.display_source(), meter.finish(), finder.found(), loop.spiralled()};
}

Limit make_limit(std::string_view figure, std::string_view most) {
    std::string name = trace_figure_for(lower(trim(figure)));
    if (name.starts_with("artifact_counts.")) name.erase(0, name.find('.') + 1);
    if (std::ranges::find(artifact_names, name) != artifact_names.end()) name = "artifacts." + name;
    std::vector<std::string> known;
    for (const auto& each : figures_of({})) known.push_back(each.first);
    const bool of_run = std::ranges::binary_search(known, name);
    for (const auto& each : trace_figures({}, 0)) known.push_back(each.first);
    if (std::ranges::count(known, name) == 0)
        fail("there is no figure {} to limit{}", quote(figure), suggestion(name, known));
    const bool has_unit = contains(name, "_ms") && trim(most).ends_with('s');
    Limit limit{name, has_unit ? parse_time(most).milliseconds() : parse_number(most), of_run};
    if (limit.most < 0) fail("a limit bounds a figure's size, so it can't be negative");
    return limit;
}

std::vector<std::string> broken_limits(const Run& run, std::span<const Limit> limits) {
    const std::map<std::string, double> figures = figures_of(run);
    std::vector<std::string> broken;
    for (const auto& [figure, most, of_run] : limits) {
        const double value = of_run ? figures.at(figure) : 0;
        if (std::abs(value) > most) {
            broken.push_back(fmt::format("{}: {} is {}, over the limit of {}", run.clock.label, figure,
                                         trimmed_decimals(value, 6), most));
        }
    }
    return broken;
}

}  // namespace animstep
