#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/png/png.hpp>
#include <animstep/io/files.hpp>
#include <animstep/render/chart.hpp>
#include <animstep/render/palette.hpp>
#include <animstep/timestep/traces/trace_stats.hpp>

#include <algorithm>
#include <utility>
#include "cli/console.hpp"
#include "cli/outputs.hpp"
#include "cli/timing.hpp"
#include "commands/commands.hpp"
#include "reports/findings.hpp"

namespace animstep::cli {
namespace {

constexpr std::string_view low_definition = "1000 over the mean time of the slowest 1% of frames";

void write_column(const Path& path, const Trace& trace) {
    AtomicFile file(path);
    file.write("dt_ns\n");
    for (const Time delta : trace.deltas) file.write(std::to_string(delta.nanoseconds()) + "\n");
    file.commit();
}

void write_plot(const Path& path, const std::string& title, const Trace& trace) {
    ChartPanel panel{"frame time (ms)", {{"", palette::blue}}};
    Time wall;
    for (const Time delta : trace.deltas) panel.series[0].add((wall += delta).seconds(), delta.milliseconds());
    write_file(path, encode_png(draw_chart(title, std::span(&panel, 1))));
}

Json stream_json(const Stream& stream, bool selected) {
    return Json::object({{"process", stream.process},
                         {"pid", stream.pid},
                         {"swap_chain", stream.swap_chain ? Json(fmt::format("0x{:X}", *stream.swap_chain)) : Json()},
                         {"frames", stream.trace.deltas.size()},
                         {"total_ms", total_time(stream.trace.deltas).milliseconds()},
                         {"max_ms", std::ranges::max(stream.trace.deltas).milliseconds()},
                         {"selected", selected}});
}

Json capture_json(const Capture& capture, const Stream& chosen, const TraceStats& stats) {
    return Json::object({{"format", capture.format},
                         {"frames", chosen.trace.deltas.size()},
                         {"total_ms", stats.total.milliseconds()},
                         {"max_ms", stats.longest.milliseconds()},
                         {"min_ms", stats.shortest.milliseconds()},
                         {"p50_ms", stats.median.milliseconds()},
                         {"p90_ms", stats.p90.milliseconds()},
                         {"p95_ms", stats.p95.milliseconds()},
                         {"p99_ms", stats.p99.milliseconds()},
                         {"hitches", stats.hitches},
                         {"never_shown", stats.never_shown},
                         {"mean_fps", stats.mean_fps},
                         {"one_percent_low", Json::object({{"fps", stats.low_fps}, {"definition", low_definition}})},
                         {"display_times", !chosen.trace.shown.empty()},
                         {"cpu_start_times", !chosen.trace.cpu_deltas.empty()},
                         {"sampled", capture.sampled},
                         {"streams", Json::array(capture.streams, [&](const Stream& stream) {
                              return stream_json(stream, &stream == &chosen);
                          })}});
}

void print_capture(const Capture& capture, const Stream& chosen, const TraceStats& stats) {
    const auto ms = [](Time time) { return fmt::format("{:.2f}", time.milliseconds()); };
    print_line(fmt::format("{}: {}, {} in {}", printable(capture.file), capture.format,
                           counted(chosen.trace.deltas.size(), capture.sampled ? "sample" : "frame"),
                           describe(stats.total)));
    print(
        format_table({{"frame time (ms)",
                       fmt::format("min {}  median {}  p90 {}  p95 {}  p99 {}  max {}", ms(stats.shortest),
                                   ms(stats.median), ms(stats.p90), ms(stats.p95), ms(stats.p99), ms(stats.longest))},
                      {"mean", fmt::format("{:.1f} fps", stats.mean_fps)},
                      {"1% low", fmt::format("{:.1f} fps ({})", stats.low_fps, low_definition)},
                      {"hitches", fmt::format("{} (frames over twice the median)", stats.hitches)},
                      {"display times", chosen.trace.shown.empty()
                                            ? "none"
                                            : fmt::format("yes; {} never shown", counted(stats.never_shown, "frame"))}},
                     "ll"));
    if (chosen.process.empty() && capture.streams.size() == 1) return;
    std::vector<std::vector<std::string>> rows{{"", "stream", "frames", "total ms", "max ms"}};
    for (const Stream& stream : capture.streams) {
        rows.push_back({&stream == &chosen ? "*" : "", describe(stream), std::to_string(stream.trace.deltas.size()),
                        ms(total_time(stream.trace.deltas)), ms(std::ranges::max(stream.trace.deltas))});
    }
    print("\n" + format_table(rows, "llrrr"));
}

int trace_main(const Arguments& arguments) {
    CaseSettings settings = read_settings(arguments);
    for (Limit& limit : settings.limits) {
        if (std::exchange(limit.of_run, false) && limit.figure != "frames")
            fail("{} is a figure of a clock's run; limit it with `animstep simulate --trace`", limit.figure);
    }
    Capture capture = load_capture(arguments.text("TRACE"), settings.capture);
    const Stream& chosen = choose_stream(capture, settings.stream);
    if (capture.sampled && (arguments.has("-o") || arguments.has("--limit")))
        fail_at({capture.file}, "{}", sampled_advice);
    if (capture.sampled) warn(capture.warnings, {capture.file}, "{}", sampled_advice);
    print_warnings(capture.warnings);
    if (arguments.has("-o")) write_column(arguments.text("-o"), chosen.trace);
    if (arguments.has("--plot"))
        write_plot(arguments.text("--plot"), Path(capture.file).filename().string() + "  " + chosen.process,
                   chosen.trace);
    const TraceStats stats = trace_stats(chosen.trace);
    const Verdict budget = judge_budget(chosen.trace, settings.limits);
    const bool ok = budget.passes(false);
    if (arguments.json()) {
        Json json = capture_json(capture, chosen, stats);
        print_json(add_evidence(budget.evidence,
                                json.set("ok", ok).set("findings", Json::array(budget.findings, finding_json))));
        return ok ? exit_ok : exit_found;
    }
    print_capture(capture, chosen, stats);
    for (const Finding& each : budget.findings) print_line(toned("failed", Tone::bad) + ": " + each.message);
    print_evidence(budget.evidence);
    if (ok && arguments.has("--limit")) print_line(toned("ok", Tone::good) + ": within its budget");
    return ok ? exit_ok : exit_found;
}

}  // namespace

Command trace_command() {
    return {
        "trace", "Summarise, plot or convert a frame-time capture, or hold it to a budget",
        "animstep trace capture.csv --plot frames.png",
        Options{{"TRACE", "",
                 "A capture, frame times, - for stdin, or a generator: gen:steady, vsync, vrr, hitches, ramp, suspend",
                 Option::Times::once},
                output_option("-o", FileKind::deltas, "Write the frame times as a plain dt_ns column"),
                output_option("--plot", FileKind::picture, "Plot the frame times")} +
            options_of({"limits"}) + options_of(Group::tracing),
        trace_main};
}

}  // namespace animstep::cli
