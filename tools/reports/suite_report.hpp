// What `test` and `merge` both write.
#pragma once

#include "cli/command.hpp"
#include "reports/suite_result.hpp"

namespace animstep::cli {

[[nodiscard]] Options report_options();

/// Whether stdout carries the lines for people, and not JSON or Markdown.
[[nodiscard]] bool prints_text(const Arguments& arguments);

/// A line for the case, and one for each of its problems.
void print_case(const CaseResult& result);

/// The summary or the JSON, and each report that was asked for.
void write_reports(const Arguments& arguments, const SuiteResult& result);

}  // namespace animstep::cli
