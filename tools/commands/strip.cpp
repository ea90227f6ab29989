#include <algorithm>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/png/png.hpp>
#include <animstep/io/files.hpp>
#include <animstep/render/strip.hpp>
#include <animstep/sequence/timeline.hpp>

#include <animstep/formats/gif/gif.hpp>
#include <animstep/measure/scale_advice.hpp>
#include <animstep/sequence/scenery.hpp>
#include "cli/console.hpp"
#include "cli/inputs.hpp"
#include "cli/outputs.hpp"
#include "cli/timing.hpp"
#include "commands/commands.hpp"

namespace animstep::cli {
namespace {

Framing read_framing(std::string_view text) {
    if (extension_of(text) != ".png") return parse_framing(text);
    const std::string bytes = read_bytes(text);
    const auto framing = open_png(bytes, std::string(text)).note.framing;
    if (!framing) fail_at({std::string(text)}, "the picture holds no framing; name one that `animstep strip` wrote");
    return *framing;
}

std::pair<int, int> parse_size(std::string_view text) {
    const std::vector<std::string_view> parts = split(text, 'x');
    if (parts.size() > 2) fail("{} is not a size; write it like 320x240", quote(text));
    return {parse_integer(parts.front(), 32, 8192), parse_integer(parts.back(), 32, 8192)};
}

/// --view names a direction or, as for `simulate`, gives the size of the world shown.
bool view_is_size(const Arguments& arguments) { return try_integer(arguments.text("--view").substr(0, 1)).has_value(); }

StripOptions strip_options(const Arguments& arguments) {
    StripOptions options = read_settings(arguments).strip.options;
    options.pinned = arguments.get("--framing", read_framing);
    options.columns = arguments.get("--columns", parse_integer, 1, limits::strip_frames);
    options.size = arguments.get("--size", parse_size);
    if (options.pinned) arguments.refuse({"--view", "--follow", "--no-follow"}, "is part of the --framing; keep one");
    if (!view_is_size(arguments)) options.request.view = arguments.get("--view", parse_view);
    if (arguments.has("--no-follow") && !arguments.has("--follow")) options.request.follow = false;
    options.traced.assign(arguments.all("--entity").begin(), arguments.all("--entity").end());
    return options;
}

std::vector<StripRun> runs_of(const Arguments& arguments, const Sequence& clip, const StripSpan& span) {
    if (!arguments.has("--trace")) {
        for (const Option& option : clock_options() + frame_options() + options_of(Group::tracing))
            arguments.refuse({option.name}, "needs a --trace");
        return {sampled_run(clip, span)};
    }
    const Trace trace = open_trace(arguments);
    std::vector<StripRun> runs;
    for (const ClockSpec& clock : read_settings(arguments).clocks()) {
        for (const DrawOptions& draw : read_draw_options(arguments, {}))
            runs.push_back(simulated_run(clip, span, trace, clock, read_loop_options(arguments, clip.rate), draw));
    }
    return runs;
}

/// Of a simulation, every frame from the start of the stretch, since one that is left out would look like judder.
std::vector<StripRun> runs_to_play(const Arguments& arguments, const Sequence& clip, StripSpan span, bool has_count) {
    const Time from = span.from.value_or(Time{});
    const Time to = span.to.value_or(std::max(from, total_length(clip)));
    if (to < from) fail("--to comes before --from");
    if (!arguments.has("--trace")) {
        if (!has_count) span.times = film_times(clip.rate, from, to);
        return runs_of(arguments, clip, span);
    }
    std::vector<StripRun> runs = runs_of(arguments, clip, {from, {}, has_count ? span.count : most_film_frames});
    for (StripRun& run : runs) {
        while ((span.to || !has_count) && run.frames.size() > 1 && run.frames.back().time > to) run.frames.pop_back();
    }
    return runs;
}

/// Curves have no times.
void say_what_was_drawn(const Arguments& arguments, const Image& image, const std::vector<Time>& times,
                        std::size_t rows, const Framing& framing) {
    if (arguments.json()) {
        return print_json(Json::object({{"width", image.width()},
                                        {"height", image.height()},
                                        {"times", Json::array(times)},
                                        {"rows", rows},
                                        {"framing", times.empty() ? Json() : Json(to_string(framing))}}));
    }
    print_line(fmt::format("wrote {}: {} x {}", printable(arguments.text("-o")), image.width(), image.height()) +
               (times.empty() ? ""
                              : fmt::format(", {} (pin this view with --framing {})", counted(times.size(), "frame"),
                                            to_string(framing))));
}

bool has_camera(const Sequence& scene) {
    return std::ranges::count(cameras_in(scene), true) > 0 ||
           std::ranges::any_of(scene.entities, [](const Entity& entity) { return !entity.lens.empty(); });
}

int strip_main(const Arguments& arguments) {
    const std::string path = arguments.text("-o");
    const bool plays = extension_of(path) == ".gif";
    if (!plays && extension_of(path) != ".png")
        fail_at({path}, "a strip is a PNG or a GIF, so its name ends in .png or .gif");
    if (plays) arguments.refuse({"--layout", "--columns", "--entity"}, "is for a PNG; a GIF shows one frame at a time");
    const StripOptions options = strip_options(arguments);
    if (options.layout == Layout::curves)
        arguments.refuse({"--trace", "--count", "--columns", "--size", "--view", "--framing"},
                         "is for frames, and curves have none");
    const auto count = read_settings(arguments).strip.count;
    LoadOptions load = read_settings(arguments).load;
    load.meshes = options.request.parts != Parts::skeleton && options.layout != Layout::curves;
    Asset asset = open_asset(arguments, load, with_character(arguments, {.rigs = true}));
    const Sequence& clip = only_clip(asset);
    asset.clips[0] = with_props(std::move(asset.clips[0]));
    for (Sequence& scene : scenes_of(asset.clips[0])) {
        if (view_is_size(arguments)) scene.view = arguments.get("--view", parse_view_size);
    }
    // glTF is Y-up by its specification; BVH doesn't say.
    if (!asset.gltf && !clip.scenery && !arguments.has("--up") && seems_to_lie_down(clip))
        print_error_line(
            diagnostic({asset.file}, "note",
                       "the rig is far longer along Z than along Y; if it is drawn lying down, pass --up z"));
    if (options.request.view == View::camera && std::ranges::none_of(scenes_of(clip), has_camera))
        print_error_line(diagnostic({asset.file}, "note", "there is no camera, so it is drawn from the front"));
    for (const std::string& problem : texture_problems(clip))
        print_error_line(diagnostic({asset.file}, "warning", problem));

    StripSpan span{arguments.get("--from", parse_length, clip.rate), arguments.get("--to", parse_length, clip.rate),
                   static_cast<int>(count.value_or(total_length(clip) == Time{} ? 1 : 8)),
                   options.layout == Layout::trails};
    if (plays) {
        const std::vector<StripRun> runs = runs_to_play(arguments, clip, span, count.has_value());
        const Film film = draw_film(clip, runs, options);
        write_output(arguments, "-o", encode_gif(film));
        say_what_was_drawn(arguments, film.frames[0], film.times, runs.size(), film.framing);
        return exit_ok;
    }
    if (clip.scenery && !count) span.times = times_with_windows(clip, span);
    const std::vector<StripRun> runs = runs_of(arguments, clip, span);
    const DrawnSheet sheet = draw_strip(clip, runs, options);
    write_output(arguments, "-o", encode_png(sheet));
    std::vector<Time> times(options.layout == Layout::curves ? 0 : runs[0].frames.size());
    for (std::size_t i = 0; i < times.size(); ++i) times[i] = runs[0].frames[i].time;
    say_what_was_drawn(arguments, sheet.image, times, runs.size(), sheet.framing);
    return exit_ok;
}

}  // namespace

Command strip_command() {
    return {
        "strip", "Draw a clip, or what a simulation drew, as a labelled PNG or a GIF that plays",
        "animstep strip hero.glb#Walk --view side -o walk.png",
        Options{
            {"FILE", "", "An animation file", Option::Times::once},
            output_option("-o", FileKind::film, "The picture", Option::Times::once),
            {"--from", "TIME", "The start of the stretch; with --trace and no --to, frames are consecutive from here"},
            {"--to", "TIME", "The end of the stretch"},
            {"--columns", "N", "Frames in each row of a grid"},
            {"--size", "WxH", "Pixels of one frame"},
            {"--view", "NAME", "front, back, side, top, three-quarter or camera; or WxH, the world units shown"},
            {"--no-follow", "", "Keep the view still, however far the root goes"},
            {"--framing", "TEXT|PNG", "Pin the view: as an earlier run printed it, or that run's picture"},
            {"--entity", "PATTERN", "What leaves a trail, or has curves (default: what moves most)",
             Option::Times::any},
            {"--trace", "TRACE", "Show what a simulation drew, with a row for each --clock and --blend"}} +
            options_of({"strip.count", "strip.layout", "strip.follow", "strip.draw"}) + clock_options() +
            frame_options() + options_of(Group::tracing) + options_of(Group::lending) + load_options(),
        strip_main};
}

}  // namespace animstep::cli
