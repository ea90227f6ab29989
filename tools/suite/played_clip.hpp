// Plays one clip of a suite: by its rules, in the user's engine, and under each trace.
#pragma once

#include "suite/job.hpp"

namespace animstep::cli {

/// Adds each fault to the result once, however many timings show it.
void play_clip(const JobRun& run, const Sequence& clip, CaseResult& result);

}  // namespace animstep::cli
