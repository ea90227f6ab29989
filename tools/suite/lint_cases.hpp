// The one more case in which a suite lints what spans its files.
#pragma once

#include "suite/job.hpp"

namespace animstep::cli {

/// After the jobs of the files, if any entry needs it.
void add_job_across_files(std::vector<Job>& jobs);

}  // namespace animstep::cli
