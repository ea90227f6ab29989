#pragma once

#include <animstep/verify/check.hpp>

namespace animstep {

struct StressOptions {
    std::uint64_t seed = 1;
    std::size_t cases = 1000;
    bool backwards = false;  ///< also try negative advances
};

/// One distinct failure, and the simplest moves found that show it.
struct Failure {
    Finding finding;
    Session session;
};

struct Stress {
    std::size_t cases = 0;  ///< judged in full
    std::vector<Failure> failures;
    std::vector<std::string> not_checked;
};

/// Searches frame timings and moves around the clip's events and seams, and shrinks what fails. A player gets the
/// cases in a batch or a few, and then one batch for each round of shrinking.
[[nodiscard]] Stress stress(const Sequence& scene, const CheckOptions& check, const StressOptions& options);

}  // namespace animstep
