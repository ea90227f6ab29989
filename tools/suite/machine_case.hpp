// What a suite finds by playing a file's state machines.
#pragma once

#include "reports/page_machine.hpp"
#include "suite/job.hpp"

namespace animstep::cli {

/// Adds the moves that show each finding to `plays`.
[[nodiscard]] Verdict check_machines(const SuiteEntry& entry, const Content& content,
                                     std::vector<Counterexample>& plays);

/// For the page: the graphs, and the plays of those findings that are news. Nothing if the case has none.
void add_machine_views(const Setup& before, const Setup& after, std::vector<Counterexample> plays, CaseResult& result);

/// The lines of the suite's `always` and `pair` rules that are about a clip of one of them.
[[nodiscard]] std::vector<std::uint32_t> rules_met_by_machines(const SuiteEntry& entry, const Content& content);

}  // namespace animstep::cli
