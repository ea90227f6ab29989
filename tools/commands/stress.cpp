#include <algorithm>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/events/stress.hpp>
#include <animstep/formats/moves/moves_file.hpp>
#include <animstep/io/files.hpp>

#include "cli/console.hpp"
#include "cli/inputs.hpp"
#include "cli/settings.hpp"
#include "cli/timing.hpp"
#include "commands/commands.hpp"
#include "reports/findings.hpp"

namespace animstep::cli {
namespace {

std::string replay_command(const Arguments& arguments) {
    std::string command =
        "animstep check " + shell_word(arguments.text("FILE")) + " --moves " + shell_word(arguments.text("-o"));
    for (const Option& option : Options{{"--scene", "NAME"}} + event_options() + load_options()) {
        if (arguments.has(option.name))
            command += " " + option.name + (option.value.empty() ? "" : " " + shell_word(arguments.text(option.name)));
    }
    return command;
}

std::string moves_text(const Script& script) {
    constexpr std::size_t most = 8;
    std::vector<std::string> parts;
    if (script.moves.size() > most) parts.push_back(counted(script.moves.size() - most, "earlier move"));
    for (const Move& move : std::span(script.moves).last(std::min(most, script.moves.size()))) {
        parts.push_back((move.op == Move::Op::seek ? "seek " : "advance ") + to_string(move.amount));
    }
    return join(parts, ", ");
}

Json failure_json(const Failure& failure) {
    return finding_json(failure.finding)
        .set("moves", Json::array(failure.script.moves, [](const Move& move) {
                 const bool seek = move.op == Move::Op::seek;
                 return Json::object({{"op", seek ? "seek" : "advance"}, {seek ? "time" : "dt", move.amount}});
             }));
}

void print_result(const Arguments& arguments, const Stress& result, bool ok) {
    for (const Failure& failure : result.failures) {
        print_findings(std::span(&failure.finding, 1));
        print_line("  shown by: " + moves_text(failure.script));
    }
    print_evidence(result.evidence);
    const std::string player = arguments.has("--player") ? quote(arguments.text("--player")) : "animstep's own player";
    if (ok)
        return print_line(fmt::format("{}: {} passed (played by {})", toned("ok", Tone::good),
                                      counted(result.cases, "case"), player));
    if (result.failures.empty())
        return print_line(fmt::format("{}: {}", toned("failed", Tone::bad), why_unproven(result.evidence)));
    print_line(fmt::format("{}: {} in {}", toned("failed", Tone::bad),
                           counted(result.failures.size(), "distinct fault"), counted(result.cases, "case")));
    print_line(arguments.has("-o") ? "replay with:\n  " + replay_command(arguments)
                                   : "add -o repro.jsonl to save these moves for `animstep check`");
}

int stress_main(const Arguments& arguments) {
    const CheckOptions check = read_check_options(arguments);
    const Asset asset = open_asset(arguments, read_load_options(arguments));
    const Sequence& scene = only_scene(only_clip(asset), arguments.text("--scene"));
    if (signals_of(scene).empty())
        fail_at({asset.file},
                "the clip has no events to stress; add an event track, in a file with `source:` if it is exported");
    StressOptions options{.backwards = arguments.has("--reverse")};
    options.seed = arguments.get("--seed", parse_integer, 0, std::numeric_limits<std::int64_t>::max()).value_or(1);
    options.cases = arguments.get("--cases", parse_integer, 1, 100'000).value_or(options.cases);
    const Stress result = stress(scene, check, options);

    const bool saves = arguments.has("-o") && !result.failures.empty();
    if (saves) {
        std::string repro;
        for (const Failure& failure : result.failures) {
            // An engine's own fault needs no clip to show, so its repro stands alone. A broken rule needs the file.
            repro +=
                write_moves(std::span(&failure.script, 1), check.player && failure.finding.check.about != About::rule);
        }
        write_file(arguments.text("-o"), repro);
    }
    const bool ok = result.passes(is_strict(arguments));
    if (arguments.json()) {
        Json json = Json::object({{"ok", ok},
                                  {"player", arguments.text("--player", "animstep")},
                                  {"cases", result.cases},
                                  {"seed", options.seed},
                                  {"findings", Json::array(result.failures, failure_json)},

                                  {"replay", saves ? Json(replay_command(arguments)) : Json()}});
        print_json(add_evidence(result.evidence, json));
    } else {
        print_result(arguments, result, ok);
    }
    return ok ? exit_ok : exit_found;
}

}  // namespace

Command stress_command() {
    return {"stress", "Search for the frame timing that breaks a rule or an engine",
            "animstep stress walk.yaml --player 'node my-adapter.mjs' -o repro.jsonl",
            Options{{"FILE", "", "An animation file with events", Option::Times::once},
                    {"-o", "REPRO", "Write the simplest moves that show each fault"},
                    {"--seed", "N", "Which search to run (default 1)"},
                    {"--cases", "N", "How many playbacks to try (default 1000)"},
                    {"--scene", "NAME", "The scene of a chain"}} +
                options_of(Group::judging) + event_options() + load_options(),
            stress_main};
}

}  // namespace animstep::cli
