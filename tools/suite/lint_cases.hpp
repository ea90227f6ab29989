// Lint's part of a suite: findings in each clip's case, and one more case for what spans files.
#pragma once

#include <animstep/base/verdict.hpp>

#include "cli/lint_plan.hpp"
#include "suite/run_job.hpp"

namespace animstep::cli {

/// A verdict for each of `clips`, which are among the asset's. They don't depend on which cases are wanted.
[[nodiscard]] std::vector<Verdict> lint_asset(const LintPlan& plan, const Asset& asset,
                                              std::span<const Sequence> clips);

/// Errors fail the case, and the rest become its remarks. `clip` is drawn at the worst finding, if it is given.
void add_lint(const Verdict& verdict, const Sequence* clip, CaseResult& result);

/// The job of that one more case, if any entry needs it. Its name is no file's.
[[nodiscard]] std::optional<Job> job_across_files(std::span<const Job> jobs);

[[nodiscard]] JobResult lint_across_files(const Suite& suite, const Job& job, const JobOptions& options);

}  // namespace animstep::cli
