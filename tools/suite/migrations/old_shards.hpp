// Opens the shards of 0.1.0 and 0.2.0, which flattened findings to lines.
#pragma once

#include <string>

namespace animstep::cli {

/// The shard's JSON as this release would have printed it. Text that is no such shard comes back as it is.
[[nodiscard]] std::string migrated_shard(std::string text);

}  // namespace animstep::cli
