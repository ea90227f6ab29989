#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/png/png.hpp>
#include <animstep/formats/sequence_file/writer.hpp>
#include <animstep/io/files.hpp>
#include <animstep/render/chart.hpp>
#include <animstep/render/palette.hpp>
#include <animstep/timestep/simulate/recorder.hpp>
#include <animstep/timestep/traces/trace_stats.hpp>

#include "cli/console.hpp"
#include "cli/inputs.hpp"
#include "cli/timing.hpp"
#include "commands/commands.hpp"
#include "reports/runs.hpp"

namespace animstep::cli {
namespace {

Limit parse_limit(std::string_view text) {
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos) fail("{} is not NAME=VALUE, such as dropped_ms=0", quote(text));
    return make_limit(text.substr(0, equals), text.substr(equals + 1));
}

std::string frame_row(const Frame& frame, std::optional<double> error) {
    return fmt::format("{},{},{:.9f},{:.6f},{:.6f},{:.6f},{},{}\n", frame.index, frame.steps, frame.alpha,
                       frame.delta.milliseconds(), frame.wall.milliseconds(), frame.dropped.milliseconds(),
                       frame.shown == never_shown ? 0 : 1, error ? trimmed_decimals(*error, 9) : "");
}

void warn_of_late_controls(const LoopOptions& loop, const Trace& trace) {
    if (loop.controls.empty() || loop.step_cost > Time{}) return;  // steps that cost time lengthen the trace
    const Time end = total_time(trace.measured());
    for (const Control& control : loop.controls) {
        if (control.at > end)
            print_error_line("warning: the trace ends before the --control at " + describe(control.at));
    }
}

/// The files that are written as the frames go by.
class Outputs {
public:
    Outputs(const Arguments& arguments, const Sequence* clip) : arguments_(&arguments) {
        if (arguments.has("--frames")) {
            frames_.emplace(arguments.text("--frames"));
            frames_->write("frame,steps,alpha,dt_ms,wall_ms,dropped_ms,shown,animation_error_ms\n");
        }
        if (arguments.has("-o")) recorder_.emplace(*clip);
        if (arguments.has("--plot")) chart_ = {{"frame time (ms)"}, {"steps", {}, true}, {"animation error (ms)"}};
    }

    /// Empty if nothing needs the frames, which keeps a plain run fast.
    FrameSink sink_for(const std::string& label, bool own_frame_times) {
        const bool plots_frames = !chart_.empty() && (chart_[0].series.empty() || own_frame_times);
        for (std::size_t panel = plots_frames ? 0 : 1; panel < chart_.size(); ++panel) {
            const bool shared = panel == 0 && !own_frame_times;
            chart_[panel].series.emplace_back(shared ? "" : label,
                                              shared ? palette::faint_ink : palette::nth(chart_[panel].series.size()));
        }
        if (!frames_ && !recorder_ && chart_.empty()) return {};
        return [this, plots_frames](const Frame& frame, std::optional<double> error, const Picture* picture) {
            if (frames_) frames_->write(frame_row(frame, error));
            if (recorder_) recorder_->add(frame, *picture);
            if (chart_.empty()) return;
            if (plots_frames) chart_[0].series.back().add(frame.wall.seconds(), frame.delta.milliseconds());
            chart_[1].series.back().add(frame.wall.seconds(), static_cast<double>(frame.steps));
            if (error) chart_[2].series.back().add(frame.wall.seconds(), *error);
        };
    }

    void finish() {
        if (frames_) frames_->commit();
        if (recorder_) write_file(arguments_->text("-o"), write_sequence_json(recorder_->finish()));
        if (!chart_.empty())
            write_file(arguments_->text("--plot"),
                       encode_png(draw_chart(Path(arguments_->text("--trace")).filename(), chart_)));
    }

private:
    const Arguments* arguments_;
    std::optional<AtomicFile> frames_;
    std::optional<Recorder> recorder_;
    std::vector<ChartPanel> chart_;
};

int simulate_main(const Arguments& arguments) {
    const std::vector<ClockSpec> clocks = read_clocks(arguments);
    const std::vector<DrawOptions> draws = read_draw_options(arguments, arguments.get("--view", parse_view_size));
    const std::vector<Limit> limits = arguments.each("--limit", parse_limit);
    if (clocks.size() * draws.size() > 1)
        arguments.refuse({"--frames", "-o"}, "holds one run; give one --clock and one --blend");
    if (arguments.has("-o") && extension_of(arguments.text("-o")) != ".json")
        fail("-o writes a sequence, so its name ends in .json; for a row a frame, use --frames");
    if (!arguments.has("FILE")) {
        arguments.refuse({"-o"}, "writes what was drawn, so it needs a FILE to draw");
        warn_of_unused(arguments, Options{{"--view"}, {"--camera-phase"}} + load_options(), "without a FILE to draw");
        for (const Limit& limit : limits) {
            if (limit.figure.starts_with("artifacts")) fail("a limit on {} needs a FILE to draw", limit.figure);
        }
    }
    const Asset asset = arguments.has("FILE") ? open_asset(arguments, read_load_options(arguments)) : Asset{};
    const Sequence* clip = asset.clips.empty() ? nullptr : &only_clip(asset);
    const LoopOptions loop = read_loop_options(arguments, clip == nullptr ? std::nullopt : std::optional(clip->rate));
    const Trace trace = open_trace(arguments);
    if (arguments.has("-o") && std::ssize(trace.deltas) > animstep::limits::baked_frames)
        fail("-o would hold more than the limit of {} frames; use a shorter trace", animstep::limits::baked_frames);
    warn_of_late_controls(loop, trace);

    Outputs outputs(arguments, clip);
    std::vector<Run> runs;
    std::vector<std::string> broken;
    for (const ClockSpec& clock : clocks) {
        for (const DrawOptions& draw : draws) {
            runs.push_back(simulate(trace, clock, loop, clip, draw,
                                    outputs.sink_for(run_label(clock, draw.blend), loop.step_cost > Time{})));
            for (std::string& sentence : broken_limits(runs.back(), limits)) broken.push_back(std::move(sentence));
        }
    }
    outputs.finish();
    std::string note(display_note(runs[0].display));
    if (arguments.has("--display") && runs[0].display == DisplaySource::trace)
        note += " --display does not replace them.";
    if (arguments.json()) {
        print_json(Json::object({{"ok", broken.empty()},
                                 {"note", note},
                                 {"broken_limits", Json::array(broken)},
                                 {"runs", Json::array(runs, run_json)}}));
    } else {
        print_runs(runs, clip == nullptr ? std::nullopt : std::optional(metres_per_unit(scenes_of(*clip)[0])));
        for (const std::string& sentence : broken) print_line(toned("failed", Tone::bad) + ": " + sentence);
    }
    return broken.empty() ? exit_ok : exit_found;
}

}  // namespace

Command simulate_command() {
    return {"simulate", "Replay a capture through fixed-timestep clocks",
            "animstep simulate --trace capture.csv --clock all --plot clocks.png",
            Options{{"FILE", "", "An animation to draw, for streaks and judder; without one, only the clock runs"},
                    {"--trace", "TRACE", "A capture, a column of frame times, or gen:vsync,hz=59.94,jitter=0.3ms",
                     Option::Times::once}} +
                clock_options() + frame_options() +
                Options{{"--view", "WxH", "World units shown; a move of over a quarter of the width isn't blended"},
                        {"--limit", "NAME=VALUE",
                         "Exit 1 if a figure is larger: dropped_ms=0, animation_error_ms.p99=4, streak=0",
                         Option::Times::any},
                        {"--frames", "OUT.csv", "Write a row for each frame"},
                        {"--plot", "OUT.png", "Plot frame time, steps and error"},
                        {"-o", "DRAWN.json", "Write what was drawn, as a sequence"}} +
                stream_options() + load_options(),
            simulate_main};
}

}  // namespace animstep::cli
