// Runs a trace through a clock, for tests.
#pragma once

#include <animstep/base/text.hpp>
#include <animstep/formats/captures/capture.hpp>
#include <animstep/timestep/frame_clock.hpp>
#include <animstep/timestep/simulate/simulation.hpp>
#include <animstep/timestep/traces/generators.hpp>
#include <sstream>

#include "support/clips.hpp"

namespace animstep {

inline animstep::Run run(const Trace& trace, const std::string& clock, const LoopOptions& options = {},
                         const FrameSink& sink = {}) {
    return simulate(trace, parse_clock(clock), options, nullptr, {}, sink);
}

inline std::vector<std::int64_t> steps_of(const Trace& trace, const std::string& clock,
                                          const LoopOptions& options = {}) {
    std::vector<std::int64_t> steps;
    FrameLoop loop(trace, parse_clock(clock), options);
    while (loop.next()) steps.push_back(loop.frame().steps);
    return steps;
}

}  // namespace animstep
