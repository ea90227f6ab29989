// A suite's result for CI services and reviewers. Each has every failure and every gap in the evidence, or says what it
// cut.
#pragma once

#include "reports/suite_result.hpp"

namespace animstep::cli {

/// With its place, unless that is only the case's own file.
[[nodiscard]] std::vector<std::string> problem_lines(const CaseResult& result);

/// "8 passed, 1 failed, 2 not fully checked"
[[nodiscard]] std::string suite_summary(const SuiteResult& result);

[[nodiscard]] std::string junit_report(const SuiteResult& result);
[[nodiscard]] std::string github_annotations(const SuiteResult& result);
[[nodiscard]] std::string markdown_report(const SuiteResult& result);
[[nodiscard]] std::string html_report(const SuiteResult& result);

}  // namespace animstep::cli
