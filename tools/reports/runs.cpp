#include "reports/runs.hpp"

#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>

#include "cli/console.hpp"

namespace animstep::cli {
namespace {

std::string ms(double value) { return fmt::format("{:.2f}", std::abs(value) < 0.005 ? 0 : value); }

std::string histogram_text(const Metrics& metrics) {
    std::vector<std::string> parts;
    for (const auto& [steps, frames] : metrics.histogram) {
        if (parts.size() < 10 || steps == metrics.histogram.rbegin()->first)
            parts.push_back(fmt::format("{} x {}", counted(steps, "step"), frames));
        else if (parts.size() == 10)
            parts.emplace_back("...");
    }
    return join(parts, ", ");
}

std::string spiral_text(const Run& run) {
    return fmt::format(
        "{}: {} was stopped at frame {}, running {} steps; each frame's steps made the next frame longer",
        toned("spiral of death", Tone::bad), run.clock.label, run.metrics.frames - 1,
        run.metrics.histogram.rbegin()->first);
}

std::string artifact_text(const Artifact& artifact, double metres) {
    const std::string size = describe_distance(artifact.size, metres);
    const std::string who = quote(artifact.entity);
    switch (artifact.kind) {
        case ArtifactKind::streak:
            return fmt::format("{} was drawn {} from anywhere it had been", who, size);
        case ArtifactKind::origin_drag:
            return fmt::format("{} was dragged in from the origin, {} short of its place", who, size);
        case ArtifactKind::long_turn:
            return fmt::format("{} turned the long way round, {:.0f} degrees off", who, artifact.size);
        case ArtifactKind::stall:
            return fmt::format("{} stood still or ran backwards, falling {} behind", who, size);
        case ArtifactKind::camera_judder:
            break;
    }
    return fmt::format("{} shook by {} against what it follows", who, size);
}

/// The largest of each kind.
void print_artifacts(const Run& run, double metres, const std::string& prefix) {
    for (std::size_t kind = 0; kind < artifact_names.size(); ++kind) {
        const Artifact* worst = nullptr;
        for (const Artifact& each : run.artifacts.listed) {
            if (static_cast<std::size_t>(each.kind) == kind && (worst == nullptr || each.size > worst->size))
                worst = &each;
        }
        if (worst == nullptr) continue;
        print_line(fmt::format("{}{} x {}: in frame {} ({}), {}", prefix, toned(artifact_names[kind], Tone::bad),
                               run.artifacts.counts[kind], worst->frame, describe(worst->wall),
                               artifact_text(*worst, metres)));
    }
}

void print_one(const Run& run) {
    const Metrics& m = run.metrics;
    print_line(fmt::format("{}{}: {}, {}", run_label(run.clock, run.blend),
                           run.clock.fixed() ? fmt::format(" at {} Hz", trimmed_decimals(run.clock.hz.hz(), 3)) : "",
                           counted(m.frames, "frame"), counted(m.steps, "step")));
    print(format_table({{"steps a frame", histogram_text(m)},
                        {"frames with no step", std::to_string(m.frames_without_step)},
                        {"dropped time", ms(m.dropped.milliseconds()) + " ms"},
                        {"drift from wall time", ms(m.drift) + " ms"},
                        {"age of what is drawn", fmt::format("mean {} ms, max {} ms", ms(m.mean_age), ms(m.max_age))},
                        {"animation error", fmt::format("rms {} ms, p99 {} ms, max {} ms", ms(m.rms_error),
                                                        ms(m.p99_error), ms(m.max_error))}},
                       "ll"));
}

/// With no advice, the runs are one game's, under different timings.
void print_comparison(std::span<const Run> runs, const std::optional<ClockAdvice>& advice) {
    std::vector<std::vector<std::string>> rows{
        {"", "", "", "", "no-step", "most", "dropped", "drift", "age", "error", "error", "error", ""},
        {"", advice ? "clock" : "timing", "Hz", "steps", "frames", "steps", "ms", "ms", "ms", "rms ms", "p99 ms",
         "max ms", ""}};
    for (std::size_t place = 0; place < runs.size(); ++place) {
        const std::size_t index = advice ? advice->ranking[place] : place;
        const Run& run = runs[index];
        const Metrics& m = run.metrics;
        rows.push_back({std::to_string(advice ? advice->ranks[index] : place + 1),
                        advice ? run_label(run.clock, run.blend) : printable(run.clock.label),
                        run.clock.fixed() ? trimmed_decimals(run.clock.hz.hz(), 3) : "-", std::to_string(m.steps),
                        std::to_string(m.frames_without_step), std::to_string(m.histogram.rbegin()->first),
                        ms(m.dropped.milliseconds()), ms(m.drift), ms(m.mean_age), ms(m.rms_error), ms(m.p99_error),
                        ms(m.max_error), std::string(advice ? drawback_of(run) : "")});
    }
    if (advice) print_line(counted(runs[0].metrics.frames, "frame"));
    print(format_table(rows, "rlrrrrrrrrrrl"));
}

std::string advice_sentences(std::span<const Run> runs, const ClockAdvice& advice, std::string_view between) {
    std::string names;
    for (const std::size_t& index : advice.best()) {
        names += names.empty() ? "" : &index == &advice.best().back() ? " and " : ", ";
        names += run_label(runs[index].clock, runs[index].blend);
    }
    return fmt::format("{} {}.{}{}", names, advice.reason, between, advice.rate);
}

}  // namespace

std::string run_label(const ClockSpec& clock, BlendMode blend) {
    return printable(clock.label) + (blend == BlendMode::guarded ? "" : fmt::format(" ({})", to_string(blend)));
}

Json run_json(const Run& run) {
    const Metrics& m = run.metrics;
    Json histogram = Json::object();
    for (const auto& [steps, frames] : m.histogram) histogram.set(std::to_string(steps), frames);
    Json counts = Json::object();
    for (std::size_t kind = 0; kind < artifact_names.size(); ++kind)
        counts.set(artifact_names[kind], run.artifacts.counts[kind]);
    const Json artifacts = Json::array(run.artifacts.listed, [](const Artifact& each) {
        return Json::object({{"kind", to_string(each.kind)},
                             {"entity", each.entity},
                             {"frame", each.frame},
                             {"time", each.wall},
                             {"size", static_cast<float>(each.size)}});
    });
    constexpr std::array sources{"trace", "refresh", "deltas"};
    return Json::object(
        {{"clock", run.clock.label},
         {"hz", run.clock.fixed() ? Json(run.clock.hz.hz()) : Json()},
         {"blend", to_string(run.blend)},
         {"frames", m.frames},
         {"steps", m.steps},
         {"max_steps", m.histogram.rbegin()->first},
         {"histogram", histogram},
         {"frames_without_step", m.frames_without_step},
         {"dropped_ms", m.dropped.milliseconds()},
         {"drift_ms", m.drift},
         {"age_ms", Json::object({{"mean", m.mean_age}, {"max", m.max_age}})},
         {"animation_error_ms", Json::object({{"rms", m.rms_error}, {"p99", m.p99_error}, {"max", m.max_error}})},
         {"display_times", sources[static_cast<std::size_t>(run.display)]},
         {"spiral", run.spiralled},
         {"artifact_counts", counts},
         {"artifacts", artifacts}});
}

Json runs_json(std::span<const Run> runs, const std::optional<ClockAdvice>& advice) {
    return Json::array(runs, [&](const Run& run) {
        Json json = run_json(run);
        if (advice) json.set("rank", advice->ranks[&run - runs.data()]);
        return json;
    });
}

Json advice_json(std::span<const Run> runs, const ClockAdvice& advice) {
    const auto label = [&](std::size_t index) { return Json(runs[index].clock.label); };
    return Json::object({{"clock", advice.best().size() > 1 ? Json() : label(advice.ranking[0])},
                         {"tied", advice.best().size() > 1 ? Json::array(advice.best(), label) : Json::array()},
                         {"hz", advice.hz},
                         {"message", advice_sentences(runs, advice, " ")}});
}

void print_runs(std::span<const Run> runs, const std::optional<ClockAdvice>& advice, std::optional<double> metres) {
    if (advice) print_line(advice_sentences(runs, *advice, "\n") + "\n");
    runs.size() == 1 ? print_one(runs[0]) : print_comparison(runs, advice);
    print_line(display_note(runs[0].display));
    for (const Run& run : runs) {
        if (run.spiralled) print_line(spiral_text(run));
        if (metres) print_artifacts(run, *metres, runs.size() == 1 ? "" : run_label(run.clock, run.blend) + ": ");
    }
    if (metres && std::ranges::all_of(runs, [](const Run& run) { return run.artifacts.listed.empty(); })) {
        print_line(toned("clean", Tone::good) + ": no streaks, drags, long turns, stalls or camera judder");
    }
}

std::string_view display_note(DisplaySource source) {
    if (source == DisplaySource::trace) return "Display times are the trace's own.";
    if (source == DisplaySource::refresh) return "Each frame is taken to show at the next refresh of --display.";
    return "With no display times the deltas stand in for them, which flatters plain accumulators; pass --display HZ.";
}

}  // namespace animstep::cli
