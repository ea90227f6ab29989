#include "reports/suite_result.hpp"

#include <algorithm>

#include "cli/command.hpp"

namespace animstep::cli {

std::string_view to_string(Status status) {
    return status == Status::passed ? "passed" : status == Status::failed ? "failed" : "error";
}

Accepting needed_for(const Finding& finding) {
    if (finding.check == checks::not_judged) return Accepting::impossible;
    if (finding.check == checks::bad_input) return Accepting::bad_input;
    const CheckFamily family = finding.check.family;
    const bool is_change = family == CheckFamily::change || family == CheckFamily::golden || family == CheckFamily::gap;
    if (is_change) return Accepting::changes;
    if (finding.severity == Severity::error) return Accepting::errors;
    return family == CheckFamily::lint ? Accepting::warnings : Accepting::changes;
}

Status CaseResult::status() const {
    const auto is_bad_input = [](const Finding& each) { return each.check == checks::bad_input && !each.known; };
    return std::ranges::any_of(verdict.findings, is_bad_input) ? Status::error
           : passed()                                          ? Status::passed
                                                               : Status::failed;
}

bool CaseResult::has_warning() const {
    return std::ranges::count(verdict.findings, Severity::warning, &Finding::severity) > 0;
}

std::vector<const Finding*> CaseResult::problems() const {
    std::vector<const Finding*> failing;
    for (const auto* list : {&verdict.findings, &verdict.evidence.gaps}) {
        for (const Finding& finding : *list) {
            if (finding.fails(strict)) failing.push_back(&finding);
        }
    }
    return failing;
}

bool CaseResult::has_change() const {
    return std::ranges::any_of(verdict.findings, [](const Finding& each) {
        return each.check.family == CheckFamily::change || each.check == checks::bytes;
    });
}

std::string_view SuiteResult::word_for(const CaseResult& result) const {
    const bool is_only_changed =
        result.has_change() && (result.passed() || (judges_changes && result.status() == Status::failed));
    return !against.empty() && is_only_changed ? "changed" : to_string(result.status());
}

std::size_t SuiteResult::count(Status status) const { return std::ranges::count(cases, status, &CaseResult::status); }

int SuiteResult::exit_code() const {
    if (count(Status::error) > 0) return exit_bad_input;
    return count(Status::failed) == 0 && strays().empty() && Verdict{{}, evidence}.passes(false) ? exit_ok : exit_found;
}

}  // namespace animstep::cli
