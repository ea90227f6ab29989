// Which of several clocks suits a capture, and at what rate.
#pragma once

#include <algorithm>
#include <animstep/timestep/simulate/simulation.hpp>

namespace animstep {

struct ClockAdvice {
    std::vector<std::size_t> ranking;  ///< indices of the runs, best first
    std::vector<std::size_t> ranks;    ///< of each run, from 1; those that the capture can't tell apart share one
    std::optional<Rate> hz;            ///< the fastest usual step rate that the capture keeps up with
    std::string reason;                ///< why the first are best, to follow their names
    std::string rate;                  ///< a sentence about `hz`

    [[nodiscard]] std::span<const std::size_t> best() const {
        return std::span(ranking).first(std::ranges::count(ranks, 1));
    }
};

/// Why nobody should be told to use this run's clock, whatever its figures; empty if there is no such reason.
[[nodiscard]] std::string_view drawback_of(const Run& run);

/// Ranks by drawbacks, then artifacts, then animation error. There are two runs or more.
[[nodiscard]] ClockAdvice advise(std::span<const Run> runs, const Trace& trace);

}  // namespace animstep
