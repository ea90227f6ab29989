// Which of several clocks suits a capture, and at what rate.
#pragma once

#include <animstep/timestep/simulate/simulation.hpp>

namespace animstep {

struct ClockAdvice {
    std::vector<std::size_t> ranking;  ///< indices of the runs, best first
    Rate hz;                           ///< the fastest usual step rate that the capture keeps up with
    std::string reason;                ///< why the first is best, to follow its name
    std::string rate;                  ///< a sentence about `hz`
};

/// Why nobody should be told to use this run's clock, whatever its figures; empty if there is no such reason.
[[nodiscard]] std::string_view drawback_of(const Run& run);

/// Ranks by drawbacks, then artifacts, then animation error, then drift. There are two runs or more.
[[nodiscard]] ClockAdvice advise(std::span<const Run> runs, const Trace& trace);

}  // namespace animstep
