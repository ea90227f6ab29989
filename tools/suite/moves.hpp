// Finds a file's goldens by what its engine knows it as, so that moving or renaming it is no change.
#pragma once

#include "suite/job.hpp"

namespace animstep::cli {

/// A job whose goldens are not where its name would put them.
struct GoldenMove {
    std::size_t job = 0;
    Path to;
};

/// Gives each job its ids, and the folder that has goldens of one of them. A job with none keeps the folder of its
/// name.
[[nodiscard]] std::vector<GoldenMove> follow_moves(const Suite& suite, std::span<Job> jobs);

void move_goldens(const Suite& suite, std::span<const GoldenMove> moves, std::span<Job> jobs);

}  // namespace animstep::cli
