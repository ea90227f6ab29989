#include "suite/machine_case.hpp"

#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/machine_checks/check.hpp>
#include <animstep/machine_checks/duties.hpp>

namespace animstep::cli {

Verdict check_machines(const SuiteEntry& entry, const Content& content) {
    Verdict verdict;
    for (const Machine& machine : content.machines) {
        Verdict own;
        try {
            own.add(machines::check_machine(machine, {entry.machine_rules, entry.min_fps}));
        } catch (const Error& error) {
            own.findings.push_back(as_finding(error));
        }
        for (Finding& finding : own.findings) {
            if (content.machines.size() > 1) finding.message += fmt::format(" (in {})", printable(machine.name));
        }
        verdict.add(std::move(own));
    }
    for (Finding& gap : verdict.evidence.gaps) gap.severity = Severity::error;  // until it is known
    return verdict;
}

std::vector<std::uint32_t> rules_met_by_machines(const SuiteEntry& entry, const Content& content) {
    std::vector<std::uint32_t> lines;
    for (const MachineRule& rule : entry.machine_rules) {
        if (std::ranges::any_of(content.machines,
                                [&](const Machine& machine) { return machines::is_about(rule, machine); }))
            lines.push_back(rule.where.line);
    }
    return lines;
}

}  // namespace animstep::cli
