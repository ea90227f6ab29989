// Runs a whole suite, or one shard of it.
#pragma once

#include "suite/job.hpp"

namespace animstep::cli {

struct RunOptions {
    JobOptions job;  ///< but for `wanted`, which comes from the next two
    std::vector<std::string> filters;
    std::vector<std::string> cases;  ///< whole names, of cases or of files
    Shard shard;
    bool prune = false;
    std::optional<Path> cache;

    /// Called for each job's cases in the suite's order, one call at a time, with how many jobs are done of how many.
    std::function<void(std::span<const CaseResult>, std::size_t done, std::size_t total)> on_progress;
};

/// What the suite asks for that no case gives, such as a rule that matches no clip.
[[nodiscard]] std::vector<std::string> unmet_demands(const Suite& suite);

/// Runs the jobs in parallel, and keeps of each only its verdicts.
[[nodiscard]] SuiteResult run_suite(const Suite& suite, RunOptions options);

}  // namespace animstep::cli
