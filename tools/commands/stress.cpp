#include <algorithm>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/moves/game_log.hpp>
#include <animstep/formats/moves/moves_file.hpp>
#include <animstep/game/search.hpp>
#include <animstep/io/files.hpp>

#include "cli/console.hpp"
#include "cli/inputs.hpp"
#include "cli/outputs.hpp"
#include "cli/settings.hpp"
#include "cli/timing.hpp"
#include "commands/commands.hpp"
#include "commands/machines.hpp"
#include "reports/findings.hpp"
#include "reports/game_report.hpp"
#include "reports/guarantee_report.hpp"
#include "reports/stress_report.hpp"

namespace animstep::cli {
namespace {

/// `command`, with those of the options that were typed.
std::string with_typed(std::string command, const Options& options, const Arguments& arguments) {
    for (const Option& option : options) {
        for (const std::string& value : arguments.all(option.name))
            command += " " + option.name + (option.value.empty() ? "" : " " + shell_word(value));
    }
    return command;
}

StressOptions read_search(const Arguments& arguments) {
    StressOptions options = read_settings(arguments).stress;
    options.backwards = arguments.has("--reverse");
    return options;
}

/// `replay` is empty unless a repro was saved.
void print_ending(const Verdict& verdict, bool ok, std::size_t cases, const std::string& player,
                  const std::string& replay) {
    print_evidence(verdict.evidence);
    if (ok)
        return print_line(
            fmt::format("{}: {} passed (played by {})", toned("ok", Tone::good), counted(cases, "case"), player));
    if (verdict.findings.empty())
        return print_line(fmt::format("{}: {}", toned("failed", Tone::bad), why_unproven(verdict.evidence)));
    print_line(fmt::format("{}: {} in {}", toned("failed", Tone::bad),
                           counted(verdict.findings.size(), "distinct fault"), counted(cases, "case")));
    print_line(replay.empty() ? "add -o repro.jsonl to save these for replaying" : "replay with:\n  " + replay);
}

int stress_users_game(const Arguments& arguments) {
    if (arguments.has("FILE"))
        fail("--game tests a loop and a FILE tests events; run them one at a time, or list both in a suite");
    arguments.refuse({"--player", "--crossing", "--reverse", "--slack", "--clock", "--hz", "--scene", "--machine",
                      "--always", "--pair", "--image"},
                     "is about events, and can't apply to a game");
    const StressOptions options = read_search(arguments);
    const CaseSettings settings = read_settings(arguments);
    const GameVerdict verdict = stress_game(game_of(settings), settings.game_demands(), options.seed, options.cases);
    std::string replay;
    if (arguments.has("-o") && !verdict.faults.empty()) {
        std::string repro;
        for (const GameFault& fault : verdict.faults) repro += write_frames(std::span(&fault.shown_by, 1));
        write_output(arguments, "-o", repro);
        replay = with_typed("animstep simulate --game-log " + shell_word(arguments.text("-o")),
                            game_options() + options_of({"min_fps", "timeout"}), arguments);
    }
    const bool ok = verdict.passes(is_strict(arguments));
    if (arguments.json()) {
        const auto with_frames = [](const GameFault& fault) {
            return fault_json(fault).set("moves", Json::array(fault.shown_by.deltas, [](Time delta) {
                                             return Json::object({{"op", "frame"}, {"dt", delta}});
                                         }));
        };
        Json json = Json::object({{"ok", ok},
                                  {"game", arguments.text("--game")},
                                  {"cases", options.cases},
                                  {"seed", options.seed},
                                  {"findings", Json::array(verdict.faults, with_frames)},
                                  {"replay", replay.empty() ? Json() : Json(replay)}});
        print_json(add_evidence(verdict.evidence, json));
        return ok ? exit_ok : exit_found;
    }
    for (const GameFault& fault : verdict.faults) {
        print_findings(std::span(&fault.finding, 1));
        print_line("  shown by: " + frames_text(fault.shown_by.deltas));
    }
    print_ending(verdict, ok, options.cases, quote(arguments.text("--game")), replay);
    return ok ? exit_ok : exit_found;
}

/// Returns the command that replays it.
std::string save_repro(const Arguments& arguments, std::span<const Failure> failures) {
    std::string repro;
    for (const Failure& failure : failures) {
        // An engine's own fault needs no clip to show, so its repro stands alone. A broken rule needs the file.
        repro += write_moves(std::span(&failure.script, 1),
                             arguments.has("--player") && failure.finding.check.about != About::rule);
    }
    write_output(arguments, "-o", repro);
    return with_typed(
        "animstep check " + shell_word(arguments.text("FILE")) + " --moves " + shell_word(arguments.text("-o")),
        Options{{"--scene", "NAME"}} + event_options() + load_options(), arguments);
}

int stress_machines(const Arguments& arguments, const Content& content) {
    warn_of_unused(arguments, options_of({"stress.seed", "stress.cases"}),
                   "for a state machine, whose search is not random");
    const MachinesVerdict verdict = search_machines(arguments, {&content, 1});
    std::vector<machines::MachinePlay> plays = verdict.plays;
    std::erase_if(plays, [](const machines::MachinePlay& play) { return play.moves.empty(); });
    if (!arguments.has("-o") || plays.empty()) return report_machines(arguments, verdict);
    write_output(arguments, "-o", machines::write_machine_moves(plays));
    const Options same{{"--machine", "NAME"}, {"--always", "EVENT"}, {"--pair", "ON,OFF"}};
    return report_machines(arguments, verdict,
                           with_typed("animstep check " + shell_word(arguments.text("FILE")) + " --moves " +
                                          shell_word(arguments.text("-o")),
                                      same + options_of({"min_fps"}) + load_options(), arguments));
}

int stress_events(const Arguments& arguments) {
    if (!arguments.has("FILE")) fail("FILE is required: an animation with events; or test your own loop with --game");
    arguments.refuse({"--own-loop", "--state-tolerance"}, "is about a game, and needs --game");
    const CheckOptions check = read_check_options(arguments);
    const Content asset = open_content(arguments, {}, arguments.text("FILE"), read_settings(arguments).load,
                                       {.machine_clips = means_machines(arguments)});
    if (means_machines(arguments) && !asset.machines.empty()) return stress_machines(arguments, asset);
    refuse_machine_options(arguments);
    if (asset.clips.empty())
        fail_at({asset.file}, "the file has no clip or machine of its own; `animstep inspect` shows what it has");
    const Sequence& scene = only_scene(only_clip(asset), arguments.text("--scene"));
    if (signals_of(scene).empty())
        fail_at({asset.file},
                "the clip has no events to stress; add an event track, in a file with `source:` if it is exported");
    const StressOptions options = read_search(arguments);
    const Stress result = stress(scene, check, options);
    const Guarantee guarantee = upheld(guarantee_of(std::span(&scene, 1), check.clock), result.findings);
    const std::string replay =
        arguments.has("-o") && !result.failures.empty() ? save_repro(arguments, result.failures) : "";
    const bool ok = result.passes(is_strict(arguments));
    if (arguments.json()) {
        Json json = Json::object({{"ok", ok},
                                  {"player", arguments.text("--player", "animstep")},
                                  {"supports", Json::array(move_names_in(result.supports, true))},
                                  {"cases", result.cases},
                                  {"seed", options.seed},
                                  {"guaranteed_fps", guarantee.fps},
                                  {"findings", Json::array(result.failures, failure_json)},
                                  {"replay", replay.empty() ? Json() : Json(replay)}});
        print_json(add_evidence(result.evidence, json));
        return ok ? exit_ok : exit_found;
    }
    for (const Failure& failure : result.failures) {
        print_findings(std::span(&failure.finding, 1));
        print_line("  shown by: " + moves_text(failure.script));
    }
    const bool breaks_rule =
        std::ranges::any_of(result.findings, [](const Finding& each) { return each.check.about == About::rule; });
    const std::string promise = guarantee_sentence(guarantee, breaks_rule);
    if (!scene.rules.empty() && !promise.empty()) print_line(promise);
    if (breaks_rule && guarantee.fps && !min_fps_of(scene, check))
        print_line("one long frame breaks any rule about timing; state the slowest that matters with --min-fps");
    if (const std::vector<std::string> lacking = move_names_in(result.supports, false); !lacking.empty())
        print_line(fmt::format(R"(not tried, since the player's answer to `load` has no such "supports": {})",
                               join(lacking, ", ")));
    print_ending(result, ok, result.cases,
                 arguments.has("--player") ? quote(arguments.text("--player")) : "animstep's own player", replay);
    return ok ? exit_ok : exit_found;
}

int stress_main(const Arguments& arguments) {
    return arguments.has("--game") ? stress_users_game(arguments) : stress_events(arguments);
}

}  // namespace

Command stress_command() {
    return {"stress", "Search for the frame timing that breaks a rule, a player or a game loop",
            "animstep stress walk.yaml --player 'node my-adapter.mjs' -o repro.jsonl",
            Options{{"FILE", "", "An animation file with events, or a state machine; not needed with --game"},
                    output_option("-o", FileKind::moves, "Write the simplest moves or frames that show each fault"),
                    {"--scene", "NAME", "The scene of a chain"}} +
                machine_options() + game_options() + options_of({"stress.seed", "stress.cases", "strict"}) +
                event_options() + load_options(),
            stress_main};
}

}  // namespace animstep::cli
