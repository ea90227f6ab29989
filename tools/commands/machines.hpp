// What `check` and `stress` do with a file's state machines.
#pragma once

#include <animstep/formats/moves/machine_moves.hpp>
#include <animstep/machine_checks/check.hpp>
#include <animstep/project/content.hpp>

#include "cli/command.hpp"

namespace animstep::cli {

[[nodiscard]] Options machine_options();

/// The verdict on some machines, with the play that shows each finding.
struct MachinesVerdict : Verdict {
    std::vector<machines::MachinePlay> plays;
    std::vector<const Machine*> machines;
};

/// Whether the arguments leave it to the machines, and don't pick a clip or bring a player or a trace for one.
[[nodiscard]] bool means_machines(const Arguments& arguments);

/// Throws Error for an option that needs a machine.
void refuse_machine_options(const Arguments& arguments);

/// Searches every machine, or the one that --machine picks, and draws --image. The contents outlive the verdict.
[[nodiscard]] MachinesVerdict search_machines(const Arguments& arguments, std::span<const Content> contents);

/// Plays --moves, writes --write-log, and draws --image.
[[nodiscard]] MachinesVerdict play_machine_moves(const Arguments& arguments, const Content& content);

/// Each with its `machine` and `moves`, after what `list` has.
[[nodiscard]] Json with_machine_findings(Json list, const MachinesVerdict& verdict);

/// Prints the whole report, and returns the exit code. `replay` is empty unless a repro was saved.
int report_machines(const Arguments& arguments, const MachinesVerdict& verdict, const std::string& replay = "");

}  // namespace animstep::cli
