#include "commands/machines.hpp"

#include <algorithm>
#include <animstep/base/limits.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/png/png.hpp>
#include <animstep/io/files.hpp>
#include <animstep/machine_checks/duties.hpp>
#include <animstep/render/machine_sheet.hpp>

#include "cli/console.hpp"
#include "cli/outputs.hpp"
#include "cli/settings.hpp"
#include "reports/findings.hpp"

namespace animstep::cli {
namespace {

MachineRule parse_pair(std::string_view text) {
    const std::vector<std::string_view> events = split(text, ',');
    if (events.size() != 2 || trim(events[0]) == trim(events[1]))
        fail("{} is not a pair; write it like HitboxOn,HitboxOff", quote(text));
    return {std::string(trim(events[0])), std::string(trim(events[1])), {}, {"--pair"}};
}

machines::MachineOptions read_machine_options(const Arguments& arguments) {
    machines::MachineOptions options{arguments.each("--pair", parse_pair), read_settings(arguments).min_fps};
    for (const std::string& event : arguments.all("--always"))
        options.rules.push_back({.event = event, .where = {"--always"}});
    return options;
}

/// All of them, if there is no name.
std::vector<const Machine*> machines_called(const std::string& name, std::span<const Content> contents) {
    std::vector<const Machine*> picked;
    std::vector<std::string> names;
    for (const Content& content : contents) {
        for (const Machine& machine : content.machines) {
            names.push_back(machine.name.empty() ? Path(content.file).stem().string() : machine.name);
            if (name.empty() || names.back() == name || names.back().ends_with("/" + name)) picked.push_back(&machine);
        }
    }
    if (picked.empty()) fail("there is no machine {}{}", quote(name), suggestion(name, names));
    return picked;
}

void add_machine(const Machine& machine, bool is_one_of_several, machines::MachineVerdict own,
                 MachinesVerdict& verdict) {
    for (std::size_t i = 0; i < own.findings.size(); ++i) {
        if (is_one_of_several) own.findings[i].message += fmt::format(" (in {})", printable(machine.name));
        verdict.plays.push_back({is_one_of_several ? machine.name : "", std::move(own.moves[i])});
        verdict.machines.push_back(&machine);
    }
    verdict.add(std::move(own));
}

void note_idle_rules(std::span<const MachineRule> rules, std::span<const Machine* const> machines, Evidence& evidence) {
    for (const MachineRule& rule : rules) {
        if (std::ranges::none_of(machines, [&](const Machine* machine) { return machines::is_about(rule, *machine); }))
            evidence.skip(
                fmt::format("{} {}, since no clip of a machine has that event", rule.where.file, quote(rule.event)),
                checks::not_judged);
    }
}

void draw_play(const Arguments& arguments, const Machine& machine, const machines::MachineMoves& moves,
               const Finding& finding) {
    write_output(arguments, "--image",
                 encode_png(machines::draw_machine_play(*machines::readings_of(machine)[0], moves, finding.message,
                                                        finding.subject)));
}

}  // namespace

Options machine_options() {
    return {{"--machine", "NAME", "One of a file's state machines (default: all)"},
            {"--always", "EVENT", "No way through a machine may cut this event off", Option::Times::any},
            {"--pair", "ON,OFF", "No way through a machine may fire the first event without the second",
             Option::Times::any},
            output_option("--image", FileKind::picture, "Draw the moves that show a machine's worst finding")};
}

bool means_machines(const Arguments& arguments) {
    return arguments.has("FILE") && !split_clip_path(arguments.text("FILE")).clip &&
           std::ranges::none_of(std::array{"--clip", "--scene", "--player", "--trace", "--log"},
                                [&](const char* name) { return arguments.has(name); });
}

void refuse_machine_options(const Arguments& arguments) {
    arguments.refuse({"--machine", "--always", "--pair", "--image", "--write-log"},
                     means_machines(arguments)
                         ? "needs a state machine, and the file has none"
                         : "is for a whole file's state machine, and can't go with a clip, a player or a trace");
}

MachinesVerdict search_machines(const Arguments& arguments, std::span<const Content> contents) {
    const machines::MachineOptions options = read_machine_options(arguments);
    const std::vector<const Machine*> picked = machines_called(arguments.text("--machine"), contents);
    MachinesVerdict verdict;
    for (const Machine* machine : picked) {
        const bool has_siblings = std::ranges::count(picked, machine->file, &Machine::file) > 1;
        add_machine(*machine, has_siblings, machines::check_machine(*machine, options), verdict);
    }
    note_idle_rules(options.rules, picked, verdict.evidence);
    if (!arguments.has("--image")) return verdict;
    const auto worst = std::ranges::max_element(verdict.findings, {}, &Finding::severity);
    const auto index = static_cast<std::size_t>(worst - verdict.findings.begin());
    if (worst == verdict.findings.end()) {
        print_warnings({{Severity::note, {"--image"}, "there is no finding to draw"}});
    } else {
        draw_play(arguments, *verdict.machines[index], verdict.plays[index].moves, *worst);
    }
    return verdict;
}

MachinesVerdict play_machine_moves(const Arguments& arguments, const Content& content) {
    const machines::MachineOptions options = read_machine_options(arguments);
    const std::string file = arguments.text("--moves");
    const std::vector<machines::MachinePlay> plays =
        machines::parse_machine_moves(arguments.source->read(file, limits::text_bytes), file);
    std::map<const Machine*, std::vector<machines::MachineMoves>> by_machine;
    std::vector<const Machine*> played;
    for (const machines::MachinePlay& play : plays) {
        const std::vector<const Machine*> picked =
            machines_called(play.machine.empty() ? arguments.text("--machine") : play.machine, {&content, 1});
        if (picked.size() > 1)
            fail_at({content.file}, "moves play one machine, and the file has {}; pick one with --machine, such as {}",
                    picked.size(), quote(picked[0]->name));
        by_machine[played.emplace_back(picked[0])].push_back(play.moves);
    }
    MachinesVerdict verdict;
    std::map<const Machine*, std::shared_ptr<const machines::MachinePlayer>> starts;
    for (const auto& [machine, moves] : by_machine) {
        add_machine(*machine, by_machine.size() > 1, machines::check_machine_moves(*machine, options, moves), verdict);
        starts[machine] = machines::readings_of(*machine)[0];
    }
    note_idle_rules(options.rules, played, verdict.evidence);
    if (arguments.has("--write-log")) {
        machines::Readings players(played.size());
        std::ranges::transform(played, players.begin(), [&](const Machine* machine) { return starts[machine]; });
        write_output(arguments, "--write-log", machines::write_machine_moves(plays, players));
    }
    if (arguments.has("--image"))
        draw_play(arguments, *played[0], plays[0].moves,
                  plays.size() == 1 && !verdict.findings.empty() ? verdict.findings[0] : Finding{.message = file});
    return verdict;
}

Json with_machine_findings(Json list, const MachinesVerdict& verdict) {
    for (std::size_t i = 0; i < verdict.findings.size(); ++i)
        list.push(finding_json(verdict.findings[i])
                      .set("machine", verdict.machines[i]->name)
                      .set("moves", machines::machine_moves_json(verdict.plays[i].moves)));
    return list;
}

int report_machines(const Arguments& arguments, const MachinesVerdict& verdict, const std::string& replay) {
    const bool ok = verdict.passes(is_strict(arguments));
    if (arguments.json()) {
        Json json = Json::object({{"ok", ok},
                                  {"findings", with_machine_findings(Json::array(), verdict)},
                                  {"replay", replay.empty() ? Json() : Json(replay)}});
        print_json(add_evidence(verdict.evidence, json));
        return ok ? exit_ok : exit_found;
    }
    print_findings(verdict.findings);
    print_evidence(verdict.evidence);
    const auto errors =
        static_cast<std::size_t>(std::ranges::count(verdict.findings, Severity::error, &Finding::severity));
    const std::string found = counted(errors, "error") + " and " + counted(verdict.findings.size() - errors, "warning");
    const std::string where = arguments.has("--moves") ? "in these moves" : "on the ways that were searched";
    print_line(fmt::format("{}: {}", ok ? toned("ok", Tone::good) : toned("failed", Tone::bad),
                           !verdict.findings.empty() ? found
                           : ok                      ? "no event or switch goes wrong " + where
                                                     : std::string(why_unproven(verdict.evidence))));
    if (!replay.empty()) print_line("replay with:\n  " + replay);
    return ok ? exit_ok : exit_found;
}

}  // namespace animstep::cli
