#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/events/content.hpp>
#include <animstep/formats/moves/moves_file.hpp>
#include <animstep/io/files.hpp>

#include "cli/console.hpp"
#include "cli/inputs.hpp"
#include "cli/timing.hpp"
#include "commands/commands.hpp"
#include "reports/findings.hpp"

namespace animstep::cli {
namespace {

EventVerdict check_moves(const Arguments& arguments, const Asset& asset, CheckOptions options) {
    arguments.refuse({"--trace"}, "and --moves both say how time passes; keep one");
    const Sequence* clip = asset.clips.empty() ? nullptr : &only_scene(only_clip(asset), arguments.text("--scene"));
    const std::string file = arguments.text("--moves");
    MovesFile moves =
        parse_moves(read_bytes(file, limits::text_bytes), file, clip == nullptr ? nullptr : borrowed(*clip));
    if (moves.logged && !options.player) {
        arguments.refuse({"--crossing", "--clock", "--hz"},
                         "can't apply to a log, which says what fired; remove its `events` to replay it");
        use_recording(std::move(moves.logs), options);
    }
    EventVerdict verdict;
    if (clip != nullptr) verdict.findings = check_content(*clip);
    for (EventVerdict& each : check_scripts(std::move(moves.scripts), options)) verdict.add(std::move(each));
    return verdict;
}

EventVerdict check_clips(const Arguments& arguments, const Asset& asset, const CheckOptions& options) {
    arguments.refuse({"--scene"}, "goes with --moves; otherwise every scene is checked");
    const Trace trace = arguments.has("--trace") ? open_trace(arguments) : Trace{};
    EventVerdict verdict;
    for (const Sequence& clip : asset.clips) {
        verdict.add(
            check_clip(clip, arguments.has("--trace") ? std::optional(trace.measured()) : std::nullopt, options));
    }
    return verdict;
}

Json verdict_json(const EventVerdict& verdict) {
    Json json = Json::object({{"ok", verdict.findings.empty()}});
    json.set("fired", Json::array(verdict.fired, [](const FiredEvent& event) {
                 return Json::raw(Json::object({{"name", event.name},
                                                {"time", event.time},
                                                {"played", event.played},
                                                {"frame", event.frame},
                                                {"wall", event.wall},
                                                {"clip", event.clip}})
                                      .one_line());
             }));
    json.set("findings", Json::array(verdict.findings, finding_json));
    return json.set("not_checked", Json::array(verdict.evidence.not_checked));
}

int check_main(const Arguments& arguments) {
    if (!arguments.has("FILE") && !arguments.has("--moves"))
        fail("name a FILE to check, or give --moves that load their own events");
    const CheckOptions options = read_check_options(arguments);
    LoadOptions load = read_load_options(arguments);
    load.keep_faults = true;
    const Asset asset = arguments.has("FILE") ? open_asset(arguments, load) : Asset{};
    const EventVerdict verdict =
        arguments.has("--moves") ? check_moves(arguments, asset, options) : check_clips(arguments, asset, options);

    if (arguments.json()) {
        print_json(verdict_json(verdict));
    } else {
        print_findings(verdict.findings);
        print_not_checked(verdict.evidence.not_checked);
        const bool timed = arguments.has("--moves") || arguments.has("--trace");
        const std::string fired = verdict.fired.empty()
                                      ? "no events fired"
                                      : counted(verdict.fired.size(), "event") + " fired" + (timed ? "" : " at 60 fps");
        const char* scope = timed || verdict.fired.empty() ? "" : "; 20 to 240 fps are clean too";
        print_line(verdict.findings.empty() ? fmt::format("{}: {}{}", toned("ok", Tone::good), fired, scope)
                                            : fmt::format("{}: {}; {}", toned("failed", Tone::bad),
                                                          counted(verdict.findings.size(), "finding"), fired));
    }
    return verdict.findings.empty() ? exit_ok : exit_found;
}

}  // namespace

Command check_command() {
    return {"check", "Prove that events fire once, and that the file's rules hold",
            "animstep check door.yaml --trace capture.csv --crossing open",
            Options{{"FILE", "", "An animation file; optional with --moves"},
                    {"--trace", "TRACE",
                     "A capture, a column of frame times, or gen:... (default: the common frame rates)"},
                    {"--moves", "FILE", "Moves to replay, or an engine's log to judge"},
                    {"--scene", "NAME", "The scene of a chain that --moves play"}} +
                event_options() + stream_options() + load_options(),
            check_main};
}

}  // namespace animstep::cli
