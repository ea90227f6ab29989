// A clip with no golden, and a golden with no clip that holds the same motion, are one rename.
#pragma once

#include "suite/run_job.hpp"

namespace animstep::cli {

/// Says so in place of the missing golden, and takes the old one off the stale list. An update, which has written the
/// new one, removes it.
void follow_renames(const Suite& suite, std::span<const Job> jobs, const JobOptions& options, SuiteResult& result);

}  // namespace animstep::cli
