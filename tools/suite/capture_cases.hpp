// A suite's cases that hold captures to a budget.
#pragma once

#include "suite/job.hpp"

namespace animstep::cli {

/// One for each entry that limits its traces' own figures, or that has nothing but traces.
void add_capture_jobs(const Suite& suite, std::vector<Job>& jobs);

}  // namespace animstep::cli
