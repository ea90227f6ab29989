// Turns a suite into a list of jobs.
#pragma once

#include "suite/job.hpp"
#include "suite/moves.hpp"

namespace animstep::cli {

struct Plan {
    std::vector<Job> jobs;        ///< files by entry and then by path; then what spans files; then games
    std::vector<Phrase> emptied;  ///< the inputs that match nothing
    std::vector<GoldenMove> moves;
    std::vector<std::string> seen;  ///< the files that an input or an `exclude` names
};

/// Throws Error for a folder that can't be read, or a trace that isn't there.
[[nodiscard]] Plan plan_suite(const Suite& suite);

/// The files in the suite's folder that hold animation, and that the plan knows nothing of.
[[nodiscard]] std::vector<std::string> uncovered_files(const Suite& suite, const Plan& plan);

/// Whether some golden is of a file that the pattern would match.
[[nodiscard]] bool has_goldens(const Suite& suite, const std::string& pattern);

/// By a hash of the name, so that adding a file moves no other.
[[nodiscard]] bool is_in_shard(const Job& job, const Shard& shard);

/// `2/4`, counting from 1.
[[nodiscard]] Shard parse_shard(std::string_view text);

}  // namespace animstep::cli
