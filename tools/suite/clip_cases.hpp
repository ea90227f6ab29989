// The job of one input: a case for each clip, which is linted, held against its baseline, and played.
#pragma once

#include "suite/job.hpp"

namespace animstep::cli {

void run_clip_cases(JobRun& run);

}  // namespace animstep::cli
