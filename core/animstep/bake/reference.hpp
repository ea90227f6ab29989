// A bake's source, made ready to measure against.
#pragma once

#include <animstep/measure/pose_error.hpp>
#include <animstep/measure/surface_pairing.hpp>

namespace animstep {

/// About how much an entity's keys matter, in world lengths. It guides choices, and the result is then measured.
struct Leverage {
    double radius = 0;             ///< the furthest that anything hanging from it gets from it
    double unit = 1;               ///< of its position
    double links = 0;              ///< moving tracks on the busiest way from a root through it, whose errors add up
    double morphs = 0;             ///< how far its mesh can move if every morph weight is out by 1
    bool carries_far = false;      ///< it, or something below it, is too far out for floats to show the tolerance
    bool carries_shifted = false;  ///< something below it is measured nearer the origin
};

/// Lengthens each entity's reach until the solid between its six points holds every vertex that hangs from it. A
/// skinned vertex is a weighted mean of such places, so its error is then at most the pose error.
void widen_to_mesh(const MeshPoints& mesh, const Sequence& clip, std::span<EntityPair> pairs);

/// Fills in each entity's `morphs`.
void measure_morph_levers(const MeshPoints& mesh, const Sampler& clip, std::span<Leverage> leverages);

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

    /// The furthest that an entity's points get from the origin, and what rounding can add to an error there.
    [[nodiscard]] double extent() const { return extent_; }
    [[nodiscard]] double noise() const { return noise_per_size * extent_; }

    [[nodiscard]] std::span<const Leverage> leverages() const { return leverages_; }

    /// The entities for which floats can show an error as small as the tolerance, and their rounding noise.
    [[nodiscard]] const std::vector<EntityId>& near_entities() const { return near_; }
    [[nodiscard]] double near_noise() const { return near_noise_; }

    /// Whether the track has to stay as it is, because it carries something far away.
    [[nodiscard]] bool must_stay(const Track& track) const {
        const Leverage& own = leverages_[track.target];
        return own.carries_far || (track.kind != TrackKind::position && own.carries_shifted);
    }

private:
    void measure_leverages();

    double tolerance_;
    const SurfacePairing* meshes_;
    std::vector<Vec3> offsets_;
    std::optional<Sequence> shifted_source_;
    Sampler sampler_;
    std::vector<EntityPair> own_pairs_;
    std::vector<EntityPair> pairs_;
    double extent_ = 0;
    std::vector<Leverage> leverages_;
    std::vector<EntityId> near_;
    double near_noise_ = 0;
};

}  // namespace animstep
