// Joins the shards of one run.
#pragma once

#include "reports/suite_result.hpp"

namespace animstep::cli {

/// From what each `test --shard I/N --json` printed. Throws Error for a shard that is missing, repeated or of another
/// suite.
[[nodiscard]] SuiteResult merge_shards(std::span<const std::string> files);

}  // namespace animstep::cli
