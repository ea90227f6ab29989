// A clip with no golden, and a golden with no clip that holds the same motion, are one rename.
#pragma once

#include "suite/job.hpp"

namespace animstep::cli {

/// Says so in place of the missing golden, gives the clip what was known of it, and takes the old golden off the stale
/// list. An update, which has written the new one, removes it. `results` has one for each job.
void follow_renames(const Suite& suite, std::span<const Job> jobs, const JobOptions& options,
                    std::span<JobResult> results, std::vector<std::string>& stale);

}  // namespace animstep::cli
