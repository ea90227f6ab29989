// When each foot is on the ground, where it lands, and how the ground moves under a clip that is played in place.
#pragma once

#include <animstep/lint/motion/sampled_clip.hpp>

namespace animstep {

/// In a clip that closes, a span of frames may run past the end, and so go on from the start.
struct FootPath {
    // On each frame:
    std::vector<double> lowest;     ///< the height of its lowest point
    std::vector<double> middle;     ///< the same for the middle of its sole, which a dipping toe hardly lowers
    std::vector<double> clearance;  ///< above the ground that it stands on, as a share of the rig's size

    std::vector<Vec3d> slips;         ///< on each step, how the stillest of its low points moves over the ground
    std::vector<FrameSpan> stances;   ///< in which it bears weight
    std::vector<FrameSpan> landings;  ///< from nearly down to flat
    double lift = 0;                  ///< how far the middle of its sole ever rises, as a share of the rig's size
    bool is_dragged = false;          ///< it never leaves the ground, though another steps well clear
};

struct Gait {
    std::string problem;  ///< why there is nothing here, with the remedy
    int up = 1;
    double floor = 0;
    bool is_floor_guessed = false;  ///< the rig rests far from 0, and may not stand at all
    double level = 0;               ///< the height at which the feet really stand
    std::vector<FootPath> feet;
    std::vector<bool> upright;  ///< on each frame: not lying, nor sitting on the floor

    Vec3d travel{0};  ///< of the root along the ground, from the first frame to the last
    bool travels = false;
    bool walks = false;        ///< it steps, and either travels or has the ground pass under it
    Vec3d ground_velocity{0};  ///< how fast the ground passes, a second, under a clip that walks in place

    [[nodiscard]] Vec3d flat(Vec3d vector) const {
        vector[up] = 0;
        return vector;
    }
};

[[nodiscard]] Gait make_gait(const Sequence& clip, const LintRig& rig, const SampledClip& motion,
                             const LintSettings& settings);

/// One foot's probes on every frame.
struct Sole {
    std::span<const Vec3> points;
    std::vector<double> offsets;  ///< for each probe, since a joint stands higher than the sole under it
    std::vector<double> heights;  ///< on each frame, of the probe that is lowest once that is allowed for

    [[nodiscard]] const Vec3& at(std::size_t frame, std::size_t probe) const {
        return points[frame * offsets.size() + probe];
    }
};

/// The last step of make_gait: fills in the ground's velocity, the slips, the stances and the landings.
void find_contacts(std::span<const Sole> soles, const LintRig& rig, const SampledClip& motion, double hz, Gait& gait);

}  // namespace animstep
