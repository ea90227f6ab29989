// What `test` and `merge` both write.
#pragma once

#include "cli/command.hpp"
#include "reports/suite_result.hpp"

namespace animstep::cli {

[[nodiscard]] Options report_options();

/// Whether stdout carries the lines for people, and not JSON or Markdown.
[[nodiscard]] bool prints_text(const Arguments& arguments);

/// A line for a case that was updated, or that passed with nothing to say. The others wait to be grouped by cause.
void print_case(const CaseResult& result);

/// The failures and the summary, or the JSON, and each report that was asked for.
void write_reports(const Arguments& arguments, const SuiteResult& result);

}  // namespace animstep::cli
