#include <algorithm>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/png/png.hpp>
#include <animstep/io/files.hpp>
#include <animstep/render/strip.hpp>
#include <animstep/sequence/timeline.hpp>

#include <animstep/measure/scale_advice.hpp>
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

bool has_camera(const Sequence& scene) {
    return std::ranges::count(cameras_in(scene), true) > 0 ||
           std::ranges::any_of(scene.entities, [](const Entity& entity) { return !entity.lens.empty(); });
}

int strip_main(const Arguments& arguments) {
    const std::string path = arguments.text("-o");
    if (extension_of(path) != ".png") fail_at({path}, "a strip is a PNG picture, so its name ends in .png");
    const StripOptions options = strip_options(arguments);
    const auto count = read_settings(arguments).strip.count;
    LoadOptions load = read_settings(arguments).load;
    load.meshes = options.request.parts != Parts::skeleton;
    Asset asset = open_asset(arguments, load, with_character(arguments, {.rigs = true}));
    const Sequence& clip = only_clip(asset);
    for (Sequence& scene : scenes_of(asset.clips[0])) {
        if (view_is_size(arguments)) scene.view = arguments.get("--view", parse_view_size);
    }
    // glTF is Y-up by its specification; BVH doesn't say.
    if (!asset.gltf && !arguments.has("--up") && seems_to_lie_down(clip))
        print_error_line(
            diagnostic({asset.file}, "note",
                       "the rig is far longer along Z than along Y; if it is drawn lying down, pass --up z"));
    if (options.request.view == View::camera && std::ranges::none_of(scenes_of(clip), has_camera))
        print_error_line(diagnostic({asset.file}, "note", "there is no camera, so it is drawn from the front"));
    const StripSpan span{
        arguments.get("--from", parse_length, clip.rate), arguments.get("--to", parse_length, clip.rate),
        static_cast<int>(count.value_or(total_length(clip) == Time{} ? 1 : 8)), options.layout == Layout::trails};
    const std::vector<StripRun> runs = runs_of(arguments, clip, span);
    const DrawnSheet sheet = draw_strip(clip, runs, options);
    write_output(arguments, "-o", encode_png(sheet));

    if (arguments.json()) {
        print_json(Json::object(
            {{"width", sheet.image.width()},
             {"height", sheet.image.height()},
             {"times", Json::array(runs[0].frames, [](const StripFrame& frame) { return Json(frame.time); })},
             {"rows", runs.size()},
             {"framing", to_string(sheet.framing)}}));
    } else {
        print_line(fmt::format("wrote {}: {} x {}, {} (pin this view with --framing {})", printable(path),
                               sheet.image.width(), sheet.image.height(), counted(runs[0].frames.size(), "frame"),
                               to_string(sheet.framing)));
    }
    return exit_ok;
}

}  // namespace

Command strip_command() {
    return {
        "strip", "Draw a clip, or what a simulation drew, as a labelled PNG",
        "animstep strip hero.glb#Walk --view side -o walk.png",
        Options{
            {"FILE", "", "An animation file", Option::Times::once},
            output_option("-o", FileKind::picture, "The picture", Option::Times::once),
            {"--from", "TIME", "The start of the stretch; with --trace and no --to, frames are consecutive from here"},
            {"--to", "TIME", "The end of the stretch"},
            {"--columns", "N", "Frames in each row of a grid"},
            {"--size", "WxH", "Pixels of one frame"},
            {"--view", "NAME", "front, side, top, three-quarter or camera; or WxH, the world units shown"},
            {"--no-follow", "", "Keep the view still, however far the root goes"},
            {"--framing", "TEXT|PNG", "Pin the view: as an earlier run printed it, or that run's picture"},
            {"--entity", "PATTERN", "What leaves a trail (default: the tips that move most)", Option::Times::any},
            {"--trace", "TRACE", "Show what a simulation drew, with a row for each --clock and --blend"}} +
            options_of({"strip.count", "strip.layout", "strip.follow", "strip.draw"}) + clock_options() +
            frame_options() + options_of(Group::tracing) + options_of(Group::lending) + load_options(),
        strip_main};
}

}  // namespace animstep::cli
