// What a suite finds by playing a file's state machines.
#pragma once

#include "suite/job.hpp"

namespace animstep::cli {

[[nodiscard]] Verdict check_machines(const SuiteEntry& entry, const Content& content);

/// The lines of the suite's `always` and `pair` rules that are about a clip of one of them.
[[nodiscard]] std::vector<std::uint32_t> rules_met_by_machines(const SuiteEntry& entry, const Content& content);

}  // namespace animstep::cli
