// A bake's source, made ready to measure against.
#pragma once

#include <animstep/measure/pose_error.hpp>
#include <animstep/measure/surface_pairing.hpp>

namespace animstep {

/// About how much an entity's keys matter, in world lengths. It guides choices, and the result is then measured.
struct Leverage {
    double radius = 0;  ///< the furthest that anything hanging from it gets from it
    double unit = 1;    ///< of its position
    double links = 0;   ///< moving tracks on the busiest way from a root through it, whose errors add up
};

/// Measures near the origin, where floats have the most digits. The source and the meshes outlive it.
class Reference {
public:
    /// `tolerance` is infinite if there is none.
    Reference(const Sequence& source, double reach, double tolerance, const SurfacePairing* meshes);

    /// A version of the source, moved as `sampler()` is. Nothing if that is not at all.
    [[nodiscard]] std::optional<Sequence> shifted(const Sequence& version) const;
    [[nodiscard]] const Sampler& sampler() const { return sampler_; }

    /// With points far enough out to bound the mesh too.
    [[nodiscard]] const std::vector<EntityPair>& pairs() const { return pairs_; }

    /// The largest error of those points.
    [[nodiscard]] PoseError bounding_error(const Sequence& baked) const;

    /// The true errors of the pose and of the mesh.
    [[nodiscard]] std::pair<PoseError, PoseError> pose_and_surface_errors(const Sequence& baked) const;

    [[nodiscard]] Extent extent() const { return extent_; }
    [[nodiscard]] std::span<const Leverage> leverages() const { return leverages_; }

    /// For each entity, how far its mesh can move if every morph weight is out by 1.
    [[nodiscard]] std::span<const double> morph_levers() const { return morph_levers_; }

    /// The entities for which floats can show an error as small as the tolerance, and their rounding noise.
    [[nodiscard]] const std::vector<EntityId>& near_entities() const { return near_; }
    [[nodiscard]] double near_noise() const { return near_noise_; }

    /// Whether the track has to stay as it is, because it carries something far away.
    [[nodiscard]] bool must_stay(const Track& track) const {
        return carries_far_[track.target] || (track.kind != TrackKind::position && carries_shifted_[track.target]);
    }

private:
    void measure_leverages();
    void count_links(const Hierarchy& hierarchy);

    double tolerance_;
    const SurfacePairing* meshes_;
    std::vector<Vec3> offsets_;
    std::optional<Sequence> shifted_source_;
    Sampler sampler_;
    std::vector<EntityPair> own_pairs_;
    std::vector<EntityPair> pairs_;
    Extent extent_;
    std::vector<Leverage> leverages_;
    std::vector<double> morph_levers_;
    std::vector<EntityId> near_;
    double near_noise_ = 0;
    std::vector<bool> carries_far_;
    std::vector<bool> carries_shifted_;
};

}  // namespace animstep
