// A clip sampled on its frames, in the form that the checks read.
#pragma once

#include <animstep/lint/motion/rig.hpp>
#include <deque>
#include <glm/ext/quaternion_common.hpp>
#include <glm/geometric.hpp>

namespace animstep {

using Vec3d = glm::dvec3;

/// One joint's position, rotation or scale on every frame, relative to its parent, so that a fault shows only where it
/// starts. Changes are in degrees, or for the other kinds in what looks about as large as a degree.
struct JointCurve {
    EntityId entity = no_entity;
    TrackKind kind = TrackKind::rotation;
    const Track* track = nullptr;
    std::vector<Quat> turns;   ///< for a rotation
    std::vector<Vec3> points;  ///< otherwise
    double degree = 1;         ///< the change in `points` that counts as one
    double lever = 0;          ///< how far one degree moves the body, as a share of its size
    std::vector<Vec3d> steps;  ///< from each frame to the next
    double range = 0;          ///< between its two furthest poses
    bool is_baked = false;     ///< keyed on most frames, and not posed by hand
    bool jumps = false;        ///< posed with steps or teleports, and so meant to jump

    /// The length of a step; 0 for one past either end.
    [[nodiscard]] double speed(std::size_t step) const { return step < steps.size() ? glm::length(steps[step]) : 0; }

    /// The steps from every `stride`th frame to the next.
    [[nodiscard]] std::vector<Vec3d> steps_by(std::size_t stride) const;

    /// For a rotation, the axis times the angle, the short way round.
    [[nodiscard]] Vec3d change(std::size_t from, std::size_t to) const;
};

/// Frames, both ends included.
struct FrameSpan {
    std::size_t from = 0;
    std::size_t to = 0;
};

struct SampledClip {
    std::vector<Time> times;  ///< of the frames from the first key to the end
    std::int64_t first_frame = 0;
    std::size_t stride = 1;                  ///< frames in about a thirtieth of a second
    std::vector<const Track*> channels;      ///< that play and blend, with each transform track as three
    std::vector<JointCurve> curves;          ///< of those that move a joint that matters, from the root down
    std::vector<const JointCurve*> turning;  ///< each entity's rotation, or null if that never changes
    bool closes = false;                     ///< it ends in the pose that it starts in

    bool is_figure = false;       ///< a character or a creature, and not a prop, a sprite or a menu
    bool is_from_editor = false;  ///< keyed in Unity or Godot, and not exported from a rig

    /// For each entity that matters, on each step: how fast the fastest part that it carries goes, as seen by a camera
    /// that follows the root. It is a share of the rig's size in a thirtieth of a second.
    std::vector<std::vector<float>> paces;
    std::vector<float> body_pace;  ///< the same for the fastest part of all

    EntityId root = no_entity;                ///< the rig's hips, or else the topmost thing that moves
    std::vector<Vec3> root_path;              ///< in the world
    std::vector<std::vector<Vec3>> probes;    ///< for each foot, where each of its probes is, frame after frame
    std::array<std::vector<Affine>, 2> ends;  ///< every entity in the world, on the first frame and on the last

    std::deque<Track> storage;

    [[nodiscard]] std::size_t frames() const { return times.size(); }

    /// The highest pace of that entity, or else of the body, in the two thirtieths before a stretch, or in the two
    /// after it.
    [[nodiscard]] double pace_around(EntityId entity, FrameSpan steps) const;

    /// A 120 Hz clip may hold a fault that was made at 30.
    [[nodiscard]] std::vector<std::size_t> strides() const {
        return stride > 1 ? std::vector<std::size_t>{1, stride} : std::vector<std::size_t>{1};
    }
};

/// Nothing if the clip has too many frames to hold. The clip outlives the result.
[[nodiscard]] std::optional<SampledClip> sample_motion(const Sequence& clip, const LintRig& rig);

[[nodiscard]] Vec3d turn_between(const Quat& from, const Quat& to);

/// Whether a track was sampled frame by frame.
[[nodiscard]] bool is_baked(const Track& track);

/// How snappy a curve is: the change of velocity that a quarter of its steps exceed.
[[nodiscard]] double tempo_of(std::span<const Vec3d> steps);

/// The value that this share of them are below.
[[nodiscard]] double quantile(std::vector<double> values, double share);

}  // namespace animstep
