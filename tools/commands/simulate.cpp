#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/moves/game_log.hpp>
#include <animstep/formats/png/png.hpp>
#include <animstep/timestep/traces/trace_stats.hpp>

#include "cli/console.hpp"
#include "cli/inputs.hpp"
#include "cli/outputs.hpp"
#include "cli/settings.hpp"
#include "cli/timing.hpp"
#include "commands/commands.hpp"
#include "reports/findings.hpp"
#include "reports/game_report.hpp"
#include "reports/run_files.hpp"
#include "reports/runs.hpp"

namespace animstep::cli {
namespace {

/// What is asked of every run, and the runs so far.
struct Simulation {
    std::vector<DrawOptions> draws;
    std::vector<Limit> limits;
    Asset asset;
    LoopOptions loop;
    std::vector<Run> runs;
    Verdict verdict;  // of the limits

    [[nodiscard]] const Sequence* clip() const { return asset.clips.empty() ? nullptr : &only_clip(asset); }

    void add(Run run, const Trace& trace) {
        verdict.add(judge_limits(run, limits));
        verdict.add(unreached_by_limits(trace, clip(), limits));
        runs.push_back(std::move(run));
    }
};

Simulation read_simulation(const Arguments& arguments) {
    Simulation simulation{read_draw_options(arguments, arguments.get("--view", parse_view_size)),
                          read_settings(arguments).limits};
    if (arguments.has("-o") && extension_of(arguments.text("-o")) != ".json")
        fail("-o writes a sequence, so its name ends in .json; for a row a frame, use --frames");
    if (arguments.has("FILE")) {
        simulation.asset = open_asset(arguments, read_settings(arguments).load);
    } else {
        arguments.refuse({"-o"}, "writes what was drawn, so it needs a FILE to draw");
        warn_of_unused(arguments, Options{{"--view"}, {"--camera-phase"}} + load_options(), "without a FILE to draw");
        for (const Limit& limit : simulation.limits) {
            if (limit.figure.starts_with("artifacts")) fail("a limit on {} needs a FILE to draw", limit.figure);
        }
    }
    const Sequence* clip = simulation.clip();
    simulation.loop = read_loop_options(arguments, clip == nullptr ? std::nullopt : std::optional(clip->rate));
    return simulation;
}

void require_drawable(const Arguments& arguments, const Trace& trace) {
    if (arguments.has("-o") && std::ssize(trace.deltas) > animstep::limits::baked_frames)
        fail("-o would hold more than the limit of {} frames; use a shorter trace", animstep::limits::baked_frames);
}

void warn_of_late_controls(const LoopOptions& loop, const Trace& trace) {
    if (loop.controls.empty() || loop.step_cost > Time{}) return;  // steps that cost time lengthen the trace
    const Time end = total_time(trace.measured());
    for (const Control& control : loop.controls) {
        if (control.at > end)
            print_error_line("warning: the trace ends before the --control at " + describe(control.at));
    }
}

Json simulation_json(const Arguments& arguments, const Simulation& simulation, bool ok,
                     const std::optional<ClockAdvice>& advice) {
    std::string note(display_note(simulation.runs[0].display));
    if (arguments.has("--display") && simulation.runs[0].display == DisplaySource::trace)
        note += " --display does not replace them.";
    Json json = Json::object({{"ok", ok},
                              {"note", note},
                              {"broken_limits", Json::array(simulation.verdict.findings,
                                                            [](const Finding& each) { return Json(each.message); })}});
    if (advice) json.set("verdict", advice_json(simulation.runs, *advice));
    return json.set("runs", runs_json(simulation.runs, advice));
}

void print_simulation(const Simulation& simulation, const std::optional<ClockAdvice>& advice) {
    const Sequence* clip = simulation.clip();
    print_runs(simulation.runs, advice,
               clip == nullptr ? std::nullopt : std::optional(metres_per_unit(scenes_of(*clip)[0])));
    for (const Finding& each : simulation.verdict.findings)
        print_line(toned("failed", Tone::bad) + ": " + each.message);
    print_evidence(simulation.verdict.evidence);
}

int simulate_clocks(const Arguments& arguments) {
    if (!arguments.has("--trace"))
        fail("--trace is required: a capture or gen:... to replay; or test your own loop with --game");
    arguments.refuse({"--own-loop", "--state-tolerance", "--min-fps"}, "is about a game, and needs --game");
    warn_of_unused(arguments, Options{{"--timeout"}} + options_of(Group::judging), "without --game");
    const std::vector<ClockSpec> clocks = read_settings(arguments).clocks();
    if (clocks.size() > 1 || arguments.all("--blend").size() > 1)
        arguments.refuse({"--frames", "-o"}, "holds one run; give one --clock and one --blend");
    Simulation simulation = read_simulation(arguments);
    const Trace trace = open_trace(arguments);
    require_drawable(arguments, trace);
    warn_of_late_controls(simulation.loop, trace);
    simulation.verdict.add(judge_budget(trace, simulation.limits));

    RunFiles files(arguments, simulation.clip(), simulation.loop.step_cost > Time{});
    for (const ClockSpec& clock : clocks) {
        for (const DrawOptions& draw : simulation.draws)
            simulation.add(simulate(trace, clock, simulation.loop, simulation.clip(), draw,
                                    files.sink_for(run_label(clock, draw.blend))),
                           trace);
    }
    const std::optional<ClockAdvice> advice =
        simulation.runs.size() > 1 ? std::optional(advise(simulation.runs, trace)) : std::nullopt;
    files.finish(Path(arguments.text("--trace")).filename().string(),
                 advice ? advice->ranking : std::vector<std::size_t>{});
    const bool ok = simulation.verdict.passes(false);
    arguments.json() ? print_json(simulation_json(arguments, simulation, ok, advice)
                                      .set("not_checked", Json::array(simulation.verdict.evidence.not_checked())))
                     : print_simulation(simulation, advice);
    return ok ? exit_ok : exit_found;
}

Trial try_users_game(const Arguments& arguments, const std::optional<Trace>& trace) {
    const std::string log = arguments.text("--game-log");
    const CaseSettings settings = read_settings(arguments);
    if (!arguments.has("--game")) {
        arguments.refuse({"--own-loop"}, "runs a game, and needs --game");
        warn_of_unused(arguments, {{"--timeout"}}, "without --game");
        return judge_recording(
            read_game_log(read_bytes(log, limits::text_bytes), log, arguments.get("--hz", parse_rate)),
            settings.game_demands());
    }
    arguments.refuse({"--hz"}, "can't apply to a game, which answers `start` with its own");
    std::vector<Pacing> pacings;
    if (trace)
        pacings.push_back({Path(arguments.text("--trace")).filename().string(),
                           {trace->measured().begin(), trace->measured().end()}});
    if (arguments.has("--game-log")) pacings = read_frames(read_bytes(log, limits::text_bytes), log);
    return try_game(game_of(settings), std::move(pacings), settings.game_demands());
}

int simulate_game(const Arguments& arguments) {
    arguments.refuse({"--clock", "--step-cost", "--control", "--no-reset"},
                     "works on animstep's own clocks, and can't apply to a game");
    if (arguments.has("--game-log")) arguments.refuse({"--trace"}, "and --game-log both say how time passes; keep one");
    if (arguments.all("--blend").size() > 1) fail("a game is drawn with one --blend at a time");
    if (!arguments.has("--trace")) warn_of_unused(arguments, options_of(Group::tracing), "without --trace");
    Simulation simulation = read_simulation(arguments);
    for (const Limit& limit : simulation.limits) {
        if (!limit.of_run && !arguments.has("--trace") && !arguments.has("--game-log"))
            fail("a limit on {} needs a --trace", limit.figure);
    }
    const std::optional<Trace> given = arguments.has("--trace") ? std::optional(open_trace(arguments)) : std::nullopt;
    const Trial trial = try_users_game(arguments, given);
    if (trial.shown > 1)
        arguments.refuse({"--frames", "-o"}, "holds one run; give a --trace, or a log with one `start`");

    Arguments for_runs = arguments;
    if (trial.sessions[0].is_variable && arguments.has("--plot")) {
        write_output(arguments, "--plot", encode_png(plot_game_values(trial)));
        for_runs.typed.erase("--plot");
    }
    RunFiles files(for_runs, simulation.clip(), true);
    for (const Session& session : std::span(trial.sessions).first(trial.shown)) {
        const Trace trace = given ? *given : Trace{pacing_of(session).deltas};
        require_drawable(arguments, trace);
        if (given || arguments.has("--game-log")) simulation.verdict.add(judge_budget(trace, simulation.limits));
        const std::string label = trial.shown == 1 ? "game" : session.name;
        simulation.add(run_of_session(trial, session, &trace, label, simulation.loop, simulation.clip(),
                                      simulation.draws[0], files.sink_for(printable(label))),
                       trace);
    }
    files.finish(trial.shown == 1 ? trial.sessions[0].name : "game", {});
    const bool ok = simulation.verdict.passes(false) && trial.passes(is_strict(arguments));
    if (arguments.json()) {
        Json json = simulation_json(arguments, simulation, ok, {});
        json.set("behaves_like", Json::array(trial.behaves_like))
            .set("findings", Json::array(trial.faults, fault_json));
        simulation.verdict.evidence.add(trial.evidence);
        print_json(add_evidence(simulation.verdict.evidence, json));
        return ok ? exit_ok : exit_found;
    }
    // One step a frame has no figures worth a table, unless the user brought a trace or set limits on them.
    if (!trial.sessions[0].is_variable || trial.shown == 1 || !simulation.limits.empty() ||
        simulation.clip() != nullptr)
        print_simulation(simulation, {});
    print_line(likeness_sentence(trial));
    print_findings(trial.findings);
    print_evidence(trial.evidence);
    if (ok) print_line(toned("ok", Tone::good) + ": no fault found in the loop");
    if (!trial.passes(is_strict(arguments))) {
        print_line(fmt::format("{}: {}", toned("failed", Tone::bad),
                               trial.findings.empty() ? std::string(why_unproven(trial.evidence))
                                                      : counted(trial.findings.size(), "finding")));
    }
    return ok ? exit_ok : exit_found;
}

int simulate_main(const Arguments& arguments) {
    return arguments.has("--game") || arguments.has("--game-log") ? simulate_game(arguments)
                                                                  : simulate_clocks(arguments);
}

}  // namespace

Command simulate_command() {
    return {"simulate", "Replay a capture through fixed-timestep clocks, or through your own loop",
            "animstep simulate --trace capture.csv --clock all --plot clocks.png",
            Options{{"FILE", "", "An animation to draw, for streaks and judder; without one, only the clock runs"},
                    {"--trace", "TRACE", "A capture, a column of frame times, or gen:vsync,hz=59.94,jitter=0.3ms"},
                    {"--game-log", "FILE", "A game's recorded frames to judge; with --game, frames to play again"}} +
                game_options() + options_of({"min_fps", "timeout", "limits"}) + clock_options() + frame_options() +
                Options{{"--view", "WxH", "World units shown; a move of over a quarter of the width isn't blended"},
                        output_option("--frames", FileKind::frames, "Write a row for each frame"),
                        output_option("--plot", FileKind::picture,
                                      "Plot frame time, steps and error; for a variable-step game, its state"),
                        output_option("-o", FileKind::sequence, "Write what was drawn, as a sequence")} +
                options_of(Group::judging) + options_of(Group::tracing) + load_options(),
            simulate_main};
}

}  // namespace animstep::cli
