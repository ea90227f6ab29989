// The search for frame timings that break a player or a rule.
#pragma once

#include <animstep/base/verdict.hpp>
#include <animstep/events/check.hpp>

namespace animstep {

inline constexpr std::int64_t most_stress_cases = 100'000;

struct StressOptions {
    std::uint64_t seed = 1;
    std::size_t cases = 1000;
    bool backwards = false;  ///< also try negative advances
};

/// One distinct failure, and the simplest moves found that show it.
struct Failure {
    Finding finding;
    Script script;
};

/// The findings are those of the failures.
struct Stress : Verdict {
    std::size_t cases = 0;  ///< judged in full
    std::vector<Failure> failures;
    std::set<Move::Op> supports;  ///< which of speed, play and stop were tried
};

/// Searches frame timings and moves around the clip's events and seams, and shrinks what fails. A player is asked
/// what it supports, and gets the cases in a batch or a few, and then one batch for each round of shrinking.
[[nodiscard]] Stress stress(const Sequence& scene, const CheckOptions& check, const StressOptions& options);

}  // namespace animstep
