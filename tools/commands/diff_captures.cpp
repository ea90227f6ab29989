#include "commands/diff_captures.hpp"

#include <algorithm>
#include <animstep/base/parallel.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/png/png.hpp>
#include <animstep/formats/readers.hpp>
#include <animstep/render/chart.hpp>
#include <animstep/render/palette.hpp>
#include <animstep/timestep/traces/comparison.hpp>

#include "cli/console.hpp"
#include "cli/outputs.hpp"
#include "cli/settings.hpp"
#include "reports/escape.hpp"
#include "reports/findings.hpp"

namespace animstep::cli {
namespace {

bool has_tracing_option(const Arguments& arguments) {
    return std::ranges::any_of(options_of(Group::tracing),
                               [&](const Option& each) { return arguments.has(each.name); });
}

std::array<Trace, 2> read_both_captures(const Arguments& arguments) {
    const CaseSettings settings = read_settings(arguments);
    const std::span<const std::string> files = arguments.all("FILE");
    if (files[0] == "-" && files[1] == "-") fail("only one of the captures can come from stdin");
    std::array<Capture, 2> captures;
    parallel_for(2, [&](std::size_t i) { captures[i] = load_capture(files[i], settings.capture); });
    std::array<Trace, 2> traces;
    std::array<std::string, 2> programs;
    for (const std::size_t i : {0, 1}) {
        Capture& capture = captures[i];
        if (capture.sampled) fail_at({capture.file}, "{}", sampled_advice);
        // A capture of the whole desktop may have another program as its busiest.
        StreamChoice choice = settings.stream;
        if (!choice.process && std::ranges::count(capture.streams, programs[0], &Stream::process) > 0)
            choice.process = programs[0];
        Stream& stream = choose_stream(capture, choice);
        programs[i] = stream.process;
        traces[i] = std::move(stream.trace);
        print_warnings(capture.warnings);
        if (traces[i].deltas.size() < fewest_frames_compared)
            fail_at({capture.file}, "{} can't be told from noise; record at least {}, and better a few thousand",
                    counted(traces[i].deltas.size(), "frame"), fewest_frames_compared);
    }
    return traces;
}

Image plot_both_captures(const std::array<Trace, 2>& traces, const std::string& title) {
    ChartPanel panel{"frame time (ms)", {{"before", palette::blue}, {"after", palette::vermilion}}};
    for (const std::size_t i : {0, 1}) {
        Time wall;
        for (const Time delta : traces[i].deltas) panel.series[i].add((wall += delta).seconds(), delta.milliseconds());
    }
    return draw_chart(title, std::span(&panel, 1));
}

std::string_view direction_word(int direction) { return direction > 0 ? "worse" : direction < 0 ? "better" : ""; }

std::string table_of_changes(std::span<const FigureChange> figures) {
    std::vector<std::vector<std::string>> rows{{"", "before", "after", "noise", ""}};
    for (const FigureChange& each : figures) {
        rows.push_back({fmt::format("{}{}", each.words, each.is_time ? " (ms)" : ""),
                        fmt::format("{:.2f}", each.before), fmt::format("{:.2f}", each.after),
                        fmt::format("{:.2f}", each.noise), std::string(direction_word(each.direction))});
    }
    return format_table(rows, "lrrrl");
}

Json figure_change_json(const FigureChange& each) {
    return Json::object({{"figure", each.name},
                         {"before", static_cast<float>(each.before)},
                         {"after", static_cast<float>(each.after)},
                         {"noise", static_cast<float>(each.noise)},
                         {"change", each.direction == 0 ? Json() : Json(direction_word(each.direction))}});
}

}  // namespace

bool are_captures(const Arguments& arguments) {
    const std::span<const std::string> files = arguments.all("FILE");
    if (has_tracing_option(arguments)) return true;
    const std::array looks{looks_like_capture(files[0]), looks_like_capture(files[1])};
    if (looks[0] != looks[1] && format_of_extension(files[looks[0] ? 1 : 0]) != nullptr)
        fail_at({files[looks[0] ? 0 : 1]},
                "this looks like a capture, and the other file doesn't; compare two of a kind");
    return looks[0] || looks[1];
}

int diff_captures(const Arguments& arguments) {
    for (const Option& option : arguments.options) {
        const bool is_for_others = option.setting != nullptr ? option.setting->group != Group::tracing &&
                                                                   option.setting->group != Group::judging
                                                             : option.name == "--html";
        if (is_for_others) arguments.refuse({option.name}, "can't apply to captures");
    }
    const std::array<Trace, 2> traces = read_both_captures(arguments);
    const TraceComparison comparison = compare_traces(traces[0], traces[1]);
    const bool ok = comparison.passes(false);
    const bool is_better = std::ranges::count(comparison.figures, -1, &FigureChange::direction) > 0;
    const std::string_view word = !ok ? "worse" : is_better ? "better" : "no worse";
    const std::span<const std::string> files = arguments.all("FILE");
    const std::string which = fmt::format("{} against {}", printable(files[1]), printable(files[0]));
    if (arguments.has("--image")) write_output(arguments, "--image", encode_png(plot_both_captures(traces, which)));
    if (arguments.has("--markdown"))
        write_output(arguments, "--markdown",
                     fmt::format("### animstep: frame times are {}\n\n{}\n\n```text\n{}```\n", word,
                                 escape_markdown(which), table_of_changes(comparison.figures)));
    if (arguments.json()) {
        Json json = Json::object({{"ok", ok},
                                  {"same", ok && !is_better},
                                  {"findings", Json::array(comparison.findings, finding_json)},
                                  {"figures", Json::array(comparison.figures, figure_change_json)}});
        print_json(add_evidence(comparison.evidence, json));
    } else if (arguments.text("--markdown") != "-") {
        print_line(fmt::format("{}: {}", toned(word, ok ? Tone::good : Tone::bad), which));
        for (const Finding& finding : comparison.findings) print_line("  " + finding.message);
        print("\n" + table_of_changes(comparison.figures));
        print_evidence(comparison.evidence);
    }
    return ok ? exit_ok : exit_found;
}

}  // namespace animstep::cli
