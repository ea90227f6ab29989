// Which moments a strip shows, and what happened at each.
#pragma once

#include <animstep/render/figure.hpp>
#include <animstep/timestep/simulate/simulation.hpp>

namespace animstep {

struct StripFrame {
    Shot shot;
    Time time;
    std::string detail;              ///< for a simulated frame, its steps and alpha
    std::vector<std::string> marks;  ///< events and cuts since the frame before
};

/// One row of a strip.
struct StripRun {
    std::string title;
    std::vector<StripFrame> frames;
    std::vector<std::vector<Vec3>> paths;  ///< of each entity of the last frame's scene, at every frame of the stretch
};

struct StripSpan {
    std::optional<Time> from;
    std::optional<Time> to;
    int count = 8;
    bool paths = false;
    std::vector<Time> times;  ///< in place of evenly spaced ones
};

/// `count` evenly spaced poses, both ends included.
[[nodiscard]] StripRun sampled_run(const Sequence& sequence, const StripSpan& span);

/// Evenly spaced, but moved where need be so that each window of a switch, such as a hitbox's, has one in it.
[[nodiscard]] std::vector<Time> times_with_windows(const Sequence& scene, const StripSpan& span);

/// The frames of a stretch at which some entity is furthest out along each axis, in the world and from the root.
[[nodiscard]] std::vector<Shot> outermost_shots(const Sequence& sequence, Time from, Time to);

/// What a simulation drew: `count` evenly spaced frames of the stretch, or consecutive ones if it has only a start.
/// Throws Error if no frame lies there.
[[nodiscard]] StripRun simulated_run(const Sequence& sequence, const StripSpan& span, const Trace& trace,
                                     const ClockSpec& clock, const LoopOptions& loop, const DrawOptions& draw);

}  // namespace animstep
