// Whether one capture is worse than another by more than noise.
#pragma once

#include <animstep/base/verdict.hpp>
#include <animstep/timestep/traces/trace.hpp>

namespace animstep {

struct FigureChange {
    std::string_view name;  ///< for JSON
    std::string_view words;
    bool is_time = true;  ///< in milliseconds; otherwise a count in 1,000 frames
    double before = 0;
    double after = 0;
    double noise = 0;   ///< the largest rise that isn't called worse, in the same unit
    int direction = 0;  ///< 1 for worse and -1 for better, beyond noise
};

/// Each figure that got worse is a finding.
struct TraceComparison : Verdict {
    std::vector<FigureChange> figures;
};

inline constexpr std::size_t fewest_frames_compared = 32;

/// Each has at least that many frames.
[[nodiscard]] TraceComparison compare_traces(const Trace& before, const Trace& after);

}  // namespace animstep
