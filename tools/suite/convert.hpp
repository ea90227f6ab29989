// Brings a file in through the user's own converter.
#pragma once

#include <animstep/formats/asset.hpp>

#include "suite/plan.hpp"

namespace animstep::cli {

/// Each file that a result rests on, and its hash.
using FilesRead = std::vector<std::pair<Path, std::string>>;

/// Runs the entry's converter on the job's file, and loads what it wrote.
[[nodiscard]] Asset load_converted(const Suite& suite, const Job& job, const LoadOptions& options, FilesRead& read);

}  // namespace animstep::cli
