#include "cli/timing.hpp"

#include <algorithm>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/sequence/timeline.hpp>
#include <animstep/timestep/traces/trace_stats.hpp>

#include "cli/console.hpp"
#include "cli/settings.hpp"
#include "engines/own_loop.hpp"
#include "platform/process.hpp"

namespace animstep::cli {
namespace {

using Times = Option::Times;

}  // namespace

Trace open_trace(const Arguments& arguments) {
    const CaseSettings settings = read_settings(arguments);
    Capture capture = load_capture(arguments.text("--trace"), settings.capture);
    Trace trace = take_trace(capture, settings.stream);
    if (arguments.has("--display") && !trace.shown.empty() && !arguments.has("--step-cost"))
        warn(capture.warnings, {capture.file}, "--display: {}", display_unused);
    print_warnings(capture.warnings);
    return trace;
}

Options clock_options() {
    Options options = options_of({"clocks", "hz"});
    options[0].help = fmt::format("{}. The clocks are {}", options[0].help, fmt::join(clock_names(), ", "));
    return options;
}

Options frame_options() {
    return options_of({"blend", "display"}) +
           Options{
               {"--camera-phase", "late|early", "Solve following cameras after blending (default) or before it"},
               {"--step-cost", "TIME", "Each step makes the next frame longer by this"},
               {"--control", "WHAT@TIME", "pause@2s, step@2.5s, rewind=1s@3s or resume@4s, at wall times", Times::any},
               {"--no-reset", "", "Don't reset the clock on resuming, and see the burst of steps"}};
}

LoopOptions read_loop_options(const Arguments& arguments, std::optional<Rate> rate) {
    return {read_settings(arguments).display, arguments.get("--step-cost", parse_length, rate).value_or(Time{}),
            arguments.each("--control", parse_control, rate), !arguments.has("--no-reset")};
}

std::vector<DrawOptions> read_draw_options(const Arguments& arguments, std::optional<Vec2> view) {
    const DrawOptions usual{
        .camera_phase = arguments.get("--camera-phase", parse_camera_phase).value_or(CameraPhase::late), .view = view};
    std::vector<DrawOptions> all;
    for (const BlendMode mode : read_settings(arguments).blends) all.push_back({mode, usual.camera_phase, view});
    if (all.empty()) all.push_back(usual);
    return all;
}

Vec2 parse_view_size(std::string_view text) {
    const std::vector<std::string_view> parts = split(text, contains(text, ",") ? ',' : 'x');
    const double width = parse_number(parts[0]);
    const double height = parts.size() > 1 ? parse_number(parts[1]) : width * 9 / 16;
    if (parts.size() > 2 || width <= 0 || height <= 0) fail("{} is not a size; write it like 16x9", quote(text));
    return {width, height};
}

Adapter adapter_of(const CaseSettings& settings, std::vector<std::string> words, const Path& folder) {
    return {std::move(words), settings.timeout.value_or(Adapter{}.timeout), folder};
}

Game game_of(const CaseSettings& settings, const Path& folder) {
    const Adapter adapter = adapter_of(settings, settings.game, folder);
    return settings.own_loop ? own_loop_game(adapter) : external_game(adapter);
}

Options game_options() { return options_of({"game", "own_loop", "state_tolerance"}); }

Verdict judge_limits(const Run& run, std::span<const Limit> limits) {
    Verdict verdict;
    for (std::string& sentence : broken_limits(run, limits))
        verdict.findings.push_back({.check = checks::limit, .message = std::move(sentence)});
    return verdict;
}

Verdict unreached_by_limits(const Trace& trace, const Sequence* clip, std::span<const Limit> limits) {
    const Time length = total_time(trace.measured());
    const auto counts_artifacts = [](const Limit& limit) { return limit.figure.starts_with("artifacts"); };
    Verdict verdict;
    if (clip != nullptr && length < total_length(*clip) && std::ranges::any_of(limits, counts_artifacts))
        verdict.evidence.skip(fmt::format("what is drawn after {}, where the trace ends; the clip lasts {}",
                                          describe(length), describe(total_length(*clip))),
                              checks::not_judged);
    return verdict;
}

Options event_options() {
    return Options{{"--crossing", "RULE", "to-inclusive (default), from-inclusive, open or closed"},
                   {"--reverse", "silent|fire", "What moving backwards does to the events it passes (default silent)"},
                   {"--slack", "TIME", "How far an engine's rounding may move an event (default 0.1ms)"}} +
           options_of({"player", "timeout", "min_fps"}) + clock_options();
}

CheckOptions read_check_options(const Arguments& arguments) {
    const CaseSettings settings = read_settings(arguments);
    CheckOptions options{.min_fps = settings.min_fps};
    options.crossing = arguments.get("--crossing", parse_crossing).value_or(options.crossing);
    options.reverse = arguments.get("--reverse", parse_reverse).value_or(options.reverse);
    options.slack = arguments.get("--slack", parse_length, std::nullopt).value_or(options.slack);
    if (arguments.has("--clock") || arguments.has("--hz")) {
        const std::vector<ClockSpec> clocks = settings.clocks();
        if (clocks.size() > 1) fail("events are judged under one clock at a time; for several, list them in a suite");
        options.clock = clocks[0];
    }
    if (arguments.has("--player")) {
        arguments.refuse({"--crossing"}, "models an engine, and --player runs a real one; keep one");
        options.player = external_player(adapter_of(settings, settings.player));
    } else {
        warn_of_unused(arguments, {{"--timeout"}}, "without --player");
    }
    return options;
}

}  // namespace animstep::cli
