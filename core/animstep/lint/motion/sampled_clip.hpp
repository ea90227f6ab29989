// A clip sampled on its frames, in the form that the checks read.
#pragma once

#include <animstep/lint/motion/rig.hpp>
#include <deque>
#include <glm/ext/quaternion_common.hpp>

namespace animstep {

using Vec3d = glm::dvec3;

/// One joint's position, rotation or scale on every frame, relative to its parent, so that a fault shows only where it
/// starts. Changes are in degrees, or for the other kinds in what looks about as large as a degree.
struct JointCurve {
    EntityId entity = no_entity;
    TrackKind kind = TrackKind::rotation;
    const Track* track = nullptr;
    std::vector<Quat> turns;           ///< for a rotation
    std::vector<Vec3> points;          ///< otherwise
    double degree = 1;                 ///< the change in `points` that counts as one
    std::vector<Vec3d> steps;          ///< from each frame to the next
    double range = 0;                  ///< the furthest that it gets from its first frame
    bool is_baked = false;             ///< keyed on most frames, and not posed by hand
    bool jumps = false;                ///< posed with steps or teleports, and so meant to jump
    std::vector<std::size_t> strides;  ///< the spacings, in frames, at which a fault could have been made

    /// For a rotation, the axis times the angle, the short way round.
    [[nodiscard]] Vec3d change(std::size_t from, std::size_t to) const;
};

/// A step of a curve below this is no movement at all.
inline constexpr double dead_still = 0.002;

struct SampledClip {
    std::vector<Time> times;  ///< of the frames from the first key to the end
    std::int64_t first_frame = 0;
    std::size_t stride = 1;                  ///< frames in about a thirtieth of a second
    std::vector<const Track*> channels;      ///< that play and blend, with each transform track as three
    std::vector<JointCurve> curves;          ///< of those that move a joint that matters, from the root down
    std::vector<const JointCurve*> turning;  ///< each entity's rotation, or null if that never changes
    bool closes = false;                     ///< it ends in the pose that it starts in

    std::size_t opening_hold = 0;  ///< steps at the start in which nothing moves at all
    bool is_captured = false;      ///< its joints never hold still, as no living one does

    EntityId root = no_entity;                ///< the rig's hips, or else the topmost thing that moves
    std::vector<Vec3> root_path;              ///< in the world
    std::vector<std::vector<Vec3>> probes;    ///< for each foot, where each of its probes is, frame after frame
    std::array<std::vector<Affine>, 2> ends;  ///< every entity in the world, on the first frame and on the last

    std::deque<Track> storage;

    [[nodiscard]] std::size_t frames() const { return times.size(); }
};

/// Nothing if the clip has too many frames to hold. The clip outlives the result.
[[nodiscard]] std::optional<SampledClip> sample_motion(const Sequence& clip, const LintRig& rig);

[[nodiscard]] Vec3d turn_between(const Quat& from, const Quat& to);

/// Whether a track was sampled frame by frame.
[[nodiscard]] bool is_baked(const Track& track);

/// The value that this share of them are below.
[[nodiscard]] double quantile(std::vector<double> values, double share);

}  // namespace animstep
