// A bake's source, made ready to measure against.
#pragma once

#include <animstep/bake/mesh_reach.hpp>
#include <animstep/measure/pose_error.hpp>

namespace animstep {

/// About how much an entity's keys matter. It guides choices, and the result is then measured.
struct Leverage {
    Bounds load;                   ///< in its own space: around its vertices, and all that hangs from it
    Vec3 reach{0};                 ///< of its six points
    Vec3 scale{1};                 ///< of its axes in the world, at their longest
    double radius = 0;             ///< in the world: the furthest that any of that gets from it
    double unit = 1;               ///< of its position
    double morphs = 0;             ///< how far its mesh can move if every morph weight is out by 1
    std::size_t links = 1;         ///< entities on the longest way from a root through it, whose errors add up
    bool carries_far = false;      ///< it, or something below it, is too far out for floats to show the tolerance
    bool carries_shifted = false;  ///< something below it is measured nearer the origin
    bool far = false;

    [[nodiscard]] double longest_axis() const { return std::max({scale.x, scale.y, scale.z}); }
};

/// Measures near the origin, where floats have the most digits. The source and the meshes outlive it.
class Reference {
public:
    /// `tolerance` is infinite if there is none.
    Reference(const Sequence& source, double reach, double tolerance, const SurfacePairing* meshes, MeshLoads& loads);

    [[nodiscard]] const Sampler& sampler() const { return sampler_; }

    /// What has been taken off each entity's position in `sampler()`.
    [[nodiscard]] std::span<const Vec3> offsets() const { return offsets_; }

    /// The largest errors at any time, of the pose and of the mesh if there is one.
    [[nodiscard]] std::pair<PoseError, PoseError> errors(const Sequence& baked) const;

    /// What rounding can add to an error, as far out as the entities get; and the same without those that are `far`.
    [[nodiscard]] double noise() const { return noise_per_size * extent_; }
    [[nodiscard]] double near_noise() const { return near_noise_; }

    [[nodiscard]] std::span<const Leverage> leverages() const { return leverages_; }

    /// How far a change of 1 in a position's, rotation's or scale's lanes moves the furthest point.
    [[nodiscard]] double lever_of(const Track& track) const;

    /// Whether the track has to stay as it is, because it carries something far away.
    [[nodiscard]] bool must_stay(const Track& track) const {
        const Leverage& own = leverages_[track.target];
        return own.carries_far || (track.kind != TrackKind::position && own.carries_shifted);
    }

private:
    [[nodiscard]] std::optional<Sequence> shifted(const Sequence& version) const;
    void measure_sizes(const Hierarchy& hierarchy, const Batch& world);
    void gather_loads(const Batch& world, std::span<const Time> times);

    double tolerance_;
    const SurfacePairing* meshes_;
    std::vector<Vec3> offsets_;
    std::optional<Sequence> shifted_source_;
    Sampler sampler_;
    std::vector<EntityPair> pairs_;
    double extent_ = 0;
    double near_noise_ = 0;
    std::vector<Leverage> leverages_;
};

}  // namespace animstep
