// A suite's result for CI services and reviewers. Each has every failure and every gap in the evidence, or says what it
// cut.
#pragma once

#include "reports/suite_result.hpp"

namespace animstep::cli {

/// "8 passed, 1 failed, 2 not fully checked"
[[nodiscard]] std::string suite_summary(const SuiteResult& result);

[[nodiscard]] std::string junit_report(const SuiteResult& result);

/// For a run that has no result.
[[nodiscard]] std::string junit_error(const std::string& text);

[[nodiscard]] std::string github_annotations(const SuiteResult& result);
[[nodiscard]] std::string markdown_report(const SuiteResult& result);

}  // namespace animstep::cli
