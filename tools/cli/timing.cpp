#include "cli/timing.hpp"

#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/system/command_line.hpp>

#include "cli/console.hpp"
#include "cli/settings.hpp"
#include "platform/process.hpp"

namespace animstep::cli {
namespace {

using Times = Option::Times;

}  // namespace

Options stream_options() { return options_of(Group::tracing); }

Capture open_capture(const Arguments& arguments, std::string_view name) {
    return load_capture(arguments.text(name), read_settings(arguments, {Group::tracing}).capture);
}

StreamChoice read_stream_choice(const Arguments& arguments) {
    return read_settings(arguments, {Group::tracing}).stream;
}

Trace open_trace(const Arguments& arguments) {
    Capture capture = open_capture(arguments, "--trace");
    Trace trace = take_trace(capture, read_stream_choice(arguments));
    if (arguments.has("--display") && !trace.shown.empty() && !arguments.has("--step-cost"))
        warn(capture.warnings, {capture.file}, "--display: {}", display_unused);
    print_warnings(capture.warnings);
    return trace;
}

Options clock_options() {
    const std::vector<std::string_view> names = clock_names();
    return {{"--clock", "NAME",
             join(std::vector<std::string>(names.begin(), names.end()), ", ") +
                 "; with limits, capped,max-steps=8; `simulate` and `strip` take several, or all",
             Times::any},
            {"--hz", "RATE", "Steps a second (default: the clock's own, else 60)"}};
}

std::vector<ClockSpec> read_clocks(const Arguments& arguments) {
    const auto hz = arguments.get("--hz", parse_rate);
    const auto display = arguments.get("--display", parse_rate);
    std::vector<ClockSpec> clocks;
    for (const std::string& text : arguments.all("--clock")) {
        for (const std::string_view name : text == "all" ? clock_names() : std::vector<std::string_view>{text}) {
            clocks.push_back(located({"--clock"}, [&] { return parse_clock(name, hz, display); }));
        }
    }
    if (clocks.empty()) clocks.push_back(parse_clock("capped", hz));
    return clocks;
}

Options frame_options() {
    return {{"--blend", "MODE", "guarded (default), plain, unseeded or none; give several to compare them", Times::any},
            {"--camera-phase", "late|early", "Solve following cameras after blending (default) or before it"},
            {"--display", "RATE", "The display's refresh rate, for a trace with no display times"},
            {"--step-cost", "TIME", "Each step makes the next frame longer by this"},
            {"--control", "WHAT@TIME", "pause@2s, step@2.5s, rewind=1s@3s or resume@4s, at wall times", Times::any},
            {"--no-reset", "", "Don't reset the clock on resuming, and see the burst of steps"}};
}

LoopOptions read_loop_options(const Arguments& arguments, std::optional<Rate> rate) {
    return {arguments.get("--display", parse_rate), arguments.get("--step-cost", parse_length, rate).value_or(Time{}),
            arguments.each("--control", parse_control, rate), !arguments.has("--no-reset")};
}

std::vector<DrawOptions> read_draw_options(const Arguments& arguments, std::optional<Vec2> view) {
    const DrawOptions usual{
        .camera_phase = arguments.get("--camera-phase", parse_camera_phase).value_or(CameraPhase::late), .view = view};
    std::vector<DrawOptions> all;
    for (const BlendMode mode : arguments.each("--blend", parse_blend_mode))
        all.push_back({mode, usual.camera_phase, view});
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

Adapter read_adapter(const Arguments& arguments, const std::string& option) {
    Adapter adapter{located({option}, [&] { return os::split_words(arguments.text(option)); })};
    adapter.timeout = arguments.get("--timeout", parse_length, std::nullopt).value_or(adapter.timeout);
    return adapter;
}

Option game_option() {
    return {"--game", "CMD", "Your own game loop behind an adapter, run without a shell; see docs/games.md"};
}

Options event_options() {
    return Options{{"--crossing", "RULE", "to-inclusive (default), from-inclusive, open or closed"},
                   {"--reverse", "silent|fire", "What moving backwards does to the events it passes (default silent)"},
                   {"--player", "CMD", "An engine adapter, run without a shell; see docs/engines.md"},
                   {"--timeout", "TIME", "How long one launch of the adapter may take (default 30s)"},
                   {"--slack", "TIME", "How far an engine's rounding may move an event (default 0.1ms)"}} +
           options_of(Group::playing) + clock_options();
}

CheckOptions read_check_options(const Arguments& arguments) {
    CheckOptions options;
    options.crossing = arguments.get("--crossing", parse_crossing).value_or(options.crossing);
    options.reverse = arguments.get("--reverse", parse_reverse).value_or(options.reverse);
    options.slack = arguments.get("--slack", parse_length, std::nullopt).value_or(options.slack);
    if (arguments.has("--clock") || arguments.has("--hz")) {
        const std::vector<ClockSpec> clocks = read_clocks(arguments);
        if (clocks.size() > 1) fail("events are judged under one clock at a time; for several, list them in a suite");
        options.clock = clocks[0];
    }
    options.min_fps = read_settings(arguments, {Group::playing}).min_fps;
    if (arguments.has("--player")) {
        arguments.refuse({"--crossing"}, "models an engine, and --player runs a real one; keep one");
        options.player = external_player(read_adapter(arguments, "--player"));
    } else {
        std::ignore = arguments.get("--timeout", parse_length, std::nullopt);
        warn_of_unused(arguments, {{"--timeout"}}, "without --player");
    }
    return options;
}

}  // namespace animstep::cli
