#include "reports/lint_report.hpp"

#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/lint/checks.hpp>
#include <tuple>

#include "cli/console.hpp"

namespace animstep::cli {

bool is_about_file(const Finding& finding) {
    return finding.check.family == CheckFamily::lint && find_lint_check(finding.check.id).scope == LintScope::file;
}

void print_lint_findings(std::span<const Finding> findings) {
    constexpr int most_alike = 3;
    // The worst come first, so that those are the ones that are shown.
    std::vector<const Finding*> order;
    for (const Finding& finding : findings) order.push_back(&finding);
    std::ranges::stable_sort(order, std::greater<>(), &Finding::severity);
    std::map<std::tuple<std::string, std::string, std::string_view, std::string>, int> seen;
    std::vector<bool> shown(findings.size());
    for (const Finding* each : order) {
        const bool has_cause = !each->cause.empty();
        const std::string& group = has_cause ? each->cause : each->time ? each->clip : each->message;
        shown[each - findings.data()] =
            ++seen[{each->where.file, group, each->check.id, has_cause ? "" : each->subject}] <= most_alike;
    }
    for (std::size_t i = 0; i < findings.size(); ++i) {
        const Finding& finding = findings[i];
        if (!shown[i]) continue;
        Location where{finding.where.file, finding.where.line};
        if (where.line == 0 && !finding.clip.empty() && !is_about_file(finding)) where.file += "#" + finding.clip;
        const std::string severity = to_string(finding.severity);
        print_line(diagnostic(where, toned(severity, finding.severity == Severity::error ? Tone::bad : Tone::notice),
                              fmt::format("{}: {}", finding.check.id, finding.message)));
    }
    if (const auto hidden = std::ranges::count(shown, false); hidden > 0)
        print_line(fmt::format("... and {} more like these; --json lists them", hidden));
}

std::string count_by_severity(std::span<const Finding> findings) {
    std::vector<std::string> parts;
    for (const Severity severity : {Severity::error, Severity::warning, Severity::note}) {
        if (const auto count = std::ranges::count(findings, severity, &Finding::severity); count > 0)
            parts.push_back(counted(static_cast<std::size_t>(count), to_string(severity)));
    }
    return parts.empty() ? "no findings" : join(parts, ", ");
}

Json lint_checks_json() {
    return Json::object({{"checks", Json::array(lint_checks(), [](const LintCheck& row) {
                              return Json::object(
                                  {{"id", row.check.id},
                                   {"severity", to_string(row.check.severity)},
                                   {"limit", row.unit == LimitUnit::none ? Json() : Json(describe_limit(row))},
                                   {"on", row.scope != LintScope::request},
                                   {"reason", row.reason}});
                          })}});
}

std::string lint_checks_table() {
    std::vector<std::vector<std::string>> rows{{"check", "severity", "limit", "reason"}};
    for (const LintCheck& row : lint_checks()) {
        rows.push_back({std::string(row.check.id),
                        to_string(row.check.severity) + (row.scope == LintScope::request ? ", if named" : ""),
                        describe_limit(row), std::string(row.reason)});
    }
    return format_table(rows, "llll");
}

}  // namespace animstep::cli
