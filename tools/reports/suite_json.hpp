// A suite's result as JSON, which is also how shards and the cache hold it.
#pragma once

#include <animstep/io/document.hpp>
#include <animstep/io/json.hpp>

#include "reports/suite_result.hpp"

namespace animstep::cli {

[[nodiscard]] Json case_json(const CaseResult& result);
[[nodiscard]] CaseResult read_case(const Node& node);

/// With `for_merging`, it also has what the review page plays.
[[nodiscard]] Json suite_json(const SuiteResult& result, bool for_merging);
[[nodiscard]] SuiteResult read_suite_json(const Node& root);

}  // namespace animstep::cli
