#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/events/rates.hpp>
#include <animstep/formats/moves/moves_file.hpp>
#include <animstep/io/files.hpp>

#include "cli/console.hpp"
#include "cli/inputs.hpp"
#include "cli/outputs.hpp"
#include "cli/settings.hpp"
#include "cli/timing.hpp"
#include "commands/commands.hpp"
#include "commands/machines.hpp"
#include "reports/findings.hpp"
#include "reports/guarantee_report.hpp"

namespace animstep::cli {
namespace {

/// `player` is set to "log" if the file turns out to be one.
EventVerdict check_moves_file(const Arguments& arguments, const Asset& asset, CheckOptions options,
                              std::string& player) {
    arguments.refuse({"--trace"}, "and the moves both say how time passes; keep one");
    if (arguments.has("--log"))
        arguments.refuse({"--moves", "--player"},
                         "would play the moves, and --log says that they were played; keep one");
    const Sequence* clip = asset.clips.empty() ? nullptr : &only_scene(only_clip(asset), arguments.text("--scene"));
    const std::string file = arguments.text("--log", arguments.text("--moves"));
    MovesFile moves =
        parse_moves(read_bytes(file, limits::text_bytes), file, clip == nullptr ? nullptr : borrowed(*clip));
    if ((moves.logged || arguments.has("--log")) && !options.player) {
        arguments.refuse({"--crossing", "--clock", "--hz"},
                         "can't apply to a log, which says what fired; remove its `events` to replay it");
        use_recording(std::move(moves.logs), options);
        player = "log";
    }
    return check_moves(std::move(moves.scripts), clip, options);
}

std::string whose_player(const Arguments& arguments, const std::string& player) {
    if (arguments.has("--player")) return "played by " + quote(player);
    if (player == "log") return "as the log says";
    return arguments.has("--moves") ? "played by animstep's own player, since no line has `events`; if this is an "
                                      "engine's log, pass it as --log"
                                    : "played by animstep's own player";
}

EventVerdict check_clips(const Arguments& arguments, const Asset& asset, const CheckOptions& options) {
    arguments.refuse({"--scene"}, "goes with --moves; otherwise every scene is checked");
    const Trace trace = arguments.has("--trace") ? open_trace(arguments) : Trace{};
    EventVerdict verdict;
    for (const Sequence& clip : asset.clips) {
        verdict.add(
            check_clip(clip, arguments.has("--trace") ? std::optional(trace.measured()) : std::nullopt, options));
    }
    if (verdict.evidence.judged_nothing() && verdict.evidence.gaps.empty())
        verdict.evidence.skip(options.player ? "the player, since there is no event for it to fire"
                                             : "the clip is empty");
    return verdict;
}

Json verdict_json(const EventVerdict& verdict, const Json& findings, bool ok, const std::string& player,
                  const Guarantee& guarantee) {
    Json json = Json::object({{"ok", ok}, {"player", player}, {"guaranteed_fps", guarantee.fps}});
    json.set("fired", Json::array(verdict.fired, [](const FiredEvent& event) {
                 return Json::raw(Json::object({{"name", event.name},
                                                {"time", event.time},
                                                {"played", event.played},
                                                {"frame", event.frame},
                                                {"wall", event.wall},
                                                {"clip", event.clip}})
                                      .one_line());
             }));
    json.set("findings", findings);
    return add_evidence(verdict.evidence, json);
}

/// Of the scene that states the highest, since that is what can be said of them all.
std::vector<Rate> rates_tried(const Asset& asset, const CheckOptions& options) {
    std::optional<Rate> highest;
    for (const Sequence& clip : asset.clips) {
        for (const Sequence& scene : scenes_of(clip)) {
            const Rate own = min_fps_of(scene, options).value_or(usual_min_fps);
            if (!highest || own.hz() > highest->hz()) highest = own;
        }
    }
    return common_rates(highest);
}

/// Each file of a folder, or else the one that is named.
std::vector<Content> open_contents(const Arguments& arguments) {
    LoadOptions load = read_settings(arguments).load;
    load.keep_faults = true;
    if (!arguments.has("FILE")) return std::vector<Content>(1);
    const Project project;
    std::vector<Content> contents;
    for (const std::string& file : files_named(project, arguments.text("FILE")))
        contents.push_back(open_content(arguments, project, file, load, {.machine_clips = means_machines(arguments)}));
    return contents;
}

/// Moves that only advance play a file's clip, if it has just the one.
bool are_machines_moves(const Arguments& arguments, const Content& content) {
    if (content.clips.size() != 1 || arguments.has("--machine") || arguments.has("--write-log")) return true;
    const std::string moves = read_bytes(arguments.text("--moves"), limits::text_bytes);
    return contains(moves, "\"set\"") || contains(moves, "\"travel\"") || contains(moves, "\"start\"");
}

int check_main(const Arguments& arguments) {
    const bool has_moves = arguments.has("--moves") || arguments.has("--log");
    if (!arguments.has("--trace")) warn_of_unused(arguments, options_of(Group::tracing), "without --trace");
    if (!arguments.has("FILE") && !has_moves) fail("name a FILE to check, or give --moves that load their own events");
    const CheckOptions options = read_check_options(arguments);
    if (!arguments.has("--moves")) arguments.refuse({"--write-log"}, "needs --moves to play");
    std::vector<Content> contents = open_contents(arguments);
    if (has_moves && contents.size() > 1) fail("moves play one file, and this is a folder");
    const auto has_machine = [](const Content& content) { return !content.machines.empty(); };
    const bool has_machines = means_machines(arguments) && std::ranges::any_of(contents, has_machine);
    if (!has_machines) refuse_machine_options(arguments);
    if (has_machines && has_moves && are_machines_moves(arguments, contents[0]))
        return report_machines(arguments, play_machine_moves(arguments, contents[0]));
    const MachinesVerdict machines =
        has_machines && !has_moves ? search_machines(arguments, contents) : MachinesVerdict{};
    Asset asset{.file = contents.size() == 1 ? contents[0].file : arguments.text("FILE")};
    for (Content& content : contents) std::ranges::move(content.clips, std::back_inserter(asset.clips));
    if (has_machines && (asset.clips.empty() || arguments.has("--machine")))
        return report_machines(arguments, machines);
    if (arguments.has("FILE") && asset.clips.empty())
        fail_at({asset.file}, "the file has no clip or machine of its own; `animstep inspect` shows what it has");

    std::string player = arguments.text("--player", "animstep");
    EventVerdict verdict =
        has_moves ? check_moves_file(arguments, asset, options, player) : check_clips(arguments, asset, options);
    const Guarantee guarantee = upheld(guarantee_of(asset.clips, options.clock), verdict.findings);
    const Json findings = with_machine_findings(Json::array(verdict.findings, finding_json), machines);
    verdict.Verdict::add({machines.findings, machines.evidence});
    const bool ok = verdict.passes(is_strict(arguments));
    if (arguments.json()) {
        print_json(verdict_json(verdict, findings, ok, player, guarantee));
        return ok ? exit_ok : exit_found;
    }
    print_findings(verdict.findings);
    print_evidence(verdict.evidence);
    const std::string promise = guarantee_sentence(guarantee, !verdict.findings.empty());
    if (verdict.evidence.checked.contains("rules") && !promise.empty()) print_line(promise);
    const std::vector<Rate> rates = rates_tried(asset, options);
    const auto [slowest, fastest] = std::ranges::minmax(rates, {}, &Rate::hz);
    const bool timed = has_moves || arguments.has("--trace");
    std::string fired = verdict.fired.empty() ? "no events fired"
                                              : counted(verdict.fired.size(), "event") + " fired" +
                                                    (timed ? "" : fmt::format(" at {:.4g} fps", rates[0].hz()));
    if (ok && !timed && !verdict.fired.empty() && verdict.evidence.gaps.empty() && rates.size() > 1)
        fired += fmt::format("; {:.4g} to {:.4g} fps are clean too", slowest.hz(), fastest.hz());
    if (verdict.evidence.given) fired += " (" + whose_player(arguments, player) + ")";
    const std::string cause = verdict.findings.empty() ? std::string(why_unproven(verdict.evidence))
                                                       : counted(verdict.findings.size(), "finding");
    print_line(ok ? toned("ok", Tone::good) + ": " + fired
                  : fmt::format("{}: {}; {}", toned("failed", Tone::bad), cause, fired));
    return ok ? exit_ok : exit_found;
}

}  // namespace

Command check_command() {
    return {
        "check", "Prove that events fire once, alone and through state machines, and that rules hold",
        "animstep check door.yaml --trace capture.csv --crossing open",
        Options{
            {"FILE", "", "An animation file, a state machine or a folder; optional with --moves"},
            {"--trace", "TRACE", "A capture, a column of frame times, or gen:... (default: the common frame rates)"},
            {"--moves", "FILE", "Moves to replay; if any line has `events`, a log to judge"},
            {"--log", "FILE", "An engine's log to judge, in which a line with no `events` fired none"},
            {"--scene", "NAME", "The scene of a chain that --moves play"},
            output_option("--write-log", FileKind::moves, "Write a machine's --moves back, with what each frame did")} +
            machine_options() + options_of(Group::judging) + event_options() + options_of(Group::tracing) +
            load_options(),
        check_main};
}

}  // namespace animstep::cli
