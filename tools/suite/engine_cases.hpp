// A suite's cases that run the user's own player or game.
#pragma once

#include "suite/run_job.hpp"

namespace animstep::cli {

/// The clip's events through the entry's player, at the common rates and under its traces; and its stress search.
[[nodiscard]] Verdict play_in_engine(const Sequence& clip, const Job& job);

/// One for each different game and set of traces. They are numbered on from `order`.
[[nodiscard]] std::vector<Job> game_jobs(const Suite& suite, std::size_t order);

[[nodiscard]] JobResult run_game_job(const Suite& suite, const Job& job, const JobOptions& options);

/// Lists a `player` or `stress` that no clip had an event for as not checked.
void note_idle_engines(const Suite& suite, SuiteResult& result);

}  // namespace animstep::cli
