// When each foot is on the ground, where it lands, and how the ground moves under a clip that is played in place.
#pragma once

#include <animstep/lint/motion/sampled_clip.hpp>

namespace animstep {

/// Frames, both ends included.
struct FrameSpan {
    std::size_t from = 0;
    std::size_t to = 0;
};

/// A time that a foot stays down. In a clip that closes it may run past the end, and so go on from the start.
struct Stance {
    FrameSpan frames;
    Vec3d slip{0};   ///< the furthest that its stillest point gets from where it was put down
    FrameSpan rush;  ///< the frames in which it goes fastest

    Vec3d creep{0};  ///< the part of that which is steady, or made while the body is calm
};

struct FootPath {
    std::vector<double> lowest;  ///< the height of its lowest point, on each frame
    std::vector<double> middle;  ///< the same for the middle of its sole, which a dipping toe hardly lowers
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
    bool steps = false;        ///< every foot lifts and lands
    Vec3d ground_velocity{0};  ///< how fast the ground passes, a second, under a clip that walks in place

    [[nodiscard]] bool walks() const { return steps && (travels || ground_velocity != Vec3d(0)); }
};

/// One foot's probes, and how high it is above the ground that it stands on.
struct Sole {
    std::span<const Vec3> points;
    std::size_t probes = 0;
    std::vector<double> offsets;  ///< for each probe, since a joint stands higher than the sole under it
    std::vector<double> heights;  ///< on each frame
    std::vector<double> levels;   ///< of the ground, on each frame
    std::vector<bool> swings;     ///< on each frame: it is passing the other foot, however low

    [[nodiscard]] const Vec3& at(std::size_t frame, std::size_t probe) const { return points[frame * probes + probe]; }
    [[nodiscard]] double clearance(std::size_t frame) const { return heights[frame] - levels[frame]; }
};

/// The last step of make_gait: fills in the stances, the landings and the ground's velocity.
void find_contacts(std::span<const Sole> soles, const LintRig& rig, const SampledClip& motion, double hz, Gait& gait);

[[nodiscard]] Gait make_gait(const Sequence& clip, const LintRig& rig, const SampledClip& motion,
                             const LintSettings& settings);

}  // namespace animstep
