// When each foot is on the ground, where it lands, and how the ground moves under a clip that is played in place.
#pragma once

#include <animstep/lint/motion.hpp>

namespace animstep {

/// Frames, both ends included.
struct FrameSpan {
    std::size_t from = 0;
    std::size_t to = 0;
};

/// A time that a foot stays down.
struct Stance {
    FrameSpan frames;
    Vec3d slip{0};            ///< the furthest that its stillest point gets from where it was put down
    std::size_t fastest = 0;  ///< the frame on which it slips most
    std::size_t begins = 0;   ///< the frame on which it starts to
};

struct FootPath {
    std::vector<double> lowest;  ///< the height of its lowest point, on each frame
    std::vector<Stance> stances;
    std::vector<FrameSpan> landings;  ///< from nearly down to down
};

struct Gait {
    std::string problem;  ///< why there is nothing here, with the remedy
    int up = 1;
    double floor = 0;
    std::vector<FootPath> feet;
    std::vector<bool> upright;  ///< on each frame: not lying, nor sitting on the floor
    Vec3d travel{0};            ///< of the root along the ground, from the first frame to the last
    bool travels = false;
    bool steps = false;  ///< every foot lifts and lands
    Vec3d belt{0};       ///< how fast the ground passes, a second, under a clip that walks in place
};

[[nodiscard]] Gait make_gait(const Sequence& clip, const Rig& rig, const Motion& motion, const LintSettings& settings);

}  // namespace animstep
