// How much of a difference between two runs chance could explain.
#pragma once

#include <span>

namespace animstep {

/// Runs are cut into this many stretches, which are compared one with one.
inline constexpr std::size_t compared_stretches = 32;

struct NoisyMean {
    double mean = 0;
    double noise = 0;  ///< chance alone gives a mean over this about once in 500 times

    [[nodiscard]] bool is_real() const { return mean > noise; }
};

/// The differences are in order of time, and there are at least four. A slow spell outlasts a stretch, so the seeded
/// series that stand for chance hold on to their last value as much as these do.
[[nodiscard]] NoisyMean mean_and_noise(std::span<const double> differences);

}  // namespace animstep
