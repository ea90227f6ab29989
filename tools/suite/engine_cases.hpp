// A suite's cases that run the user's own player or game.
#pragma once

#include "suite/job.hpp"

namespace animstep::cli {

/// The clip's events through the entry's player, at the common rates and under its traces; and its stress search.
[[nodiscard]] Verdict play_in_engine(const JobRun& run, const Sequence& clip);

/// One for each different game and set of traces.
void add_game_jobs(const Suite& suite, std::vector<Job>& jobs);

}  // namespace animstep::cli
