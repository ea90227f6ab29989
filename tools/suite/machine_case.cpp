#include "suite/machine_case.hpp"

#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/machine_checks/check.hpp>
#include <animstep/machine_checks/duties.hpp>

namespace animstep::cli {

Verdict check_machines(const SuiteEntry& entry, const Content& content, std::vector<Counterexample>& plays) {
    Verdict verdict;
    for (const Machine& machine : content.machines) {
        machines::MachineVerdict own;
        try {
            own = machines::check_machine(machine, {entry.machine_rules, entry.min_fps});
        } catch (const Error& error) {
            own.findings.push_back(as_finding(error));
        }
        for (Finding& finding : own.findings) {
            if (content.machines.size() > 1) finding.message += fmt::format(" (in {})", printable(machine.name));
        }
        for (std::size_t i = 0; i < own.moves.size(); ++i)
            plays.push_back({&machine, std::move(own.moves[i]), own.findings[i].subject, own.findings[i].message});
        verdict.add(std::move(own));
    }
    for (Finding& gap : verdict.evidence.gaps) gap.severity = Severity::error;  // until it is known
    return verdict;
}

void add_machine_views(const Setup& before, const Setup& after, std::vector<Counterexample> plays, CaseResult& result) {
    constexpr std::size_t most_plays = 20;
    if (result.passed() && !result.has_warning()) return;
    std::erase_if(plays, [&](const Counterexample& play) {
        return play.moves.empty() || std::ranges::none_of(result.verdict.findings, [&](const Finding& each) {
                   return each.message == play.message && !each.known;
               });
    });
    plays.resize(std::min(plays.size(), most_plays));
    // With no golden of it and no word of that, it is not new.
    result.players = page_machines(before.items.empty() && result.passed() ? after : before, after, plays);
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
