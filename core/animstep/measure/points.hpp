// All of a file's meshes as one list of distinct vertices, each with what moves it.
#pragma once

#include <algorithm>
#include <animstep/base/verdict.hpp>
#include <animstep/sequence/kernels.hpp>
#include <animstep/sequence/pose.hpp>

namespace animstep {

/// The box around some points.
struct Bounds {
    Vec3 low{std::numeric_limits<float>::max()};
    Vec3 high{-std::numeric_limits<float>::max()};

    void add(const Vec3& point) {
        low = glm::min(low, point);
        high = glm::max(high, point);
    }
    [[nodiscard]] Vec3 centre() const { return (low + high) / 2.0F; }
    [[nodiscard]] Vec3 sides() const { return glm::max(high - low, Vec3(0)); }
    [[nodiscard]] float longest_side() const { return std::max({sides().x, sides().y, sides().z}); }
};

/// A matrix that vertices hang from: an entity's world transform after a bind matrix.
struct Anchor {
    EntityId entity = no_entity;  ///< none for a skinned vertex with no weight, which stays where it is
    Affine bind{1};
    std::uint32_t place_in_skin = 0;
};

inline constexpr std::uint32_t no_point = std::numeric_limits<std::uint32_t>::max();

/// One surface of one mesh instance.
struct Patch {
    std::uint32_t instance = 0;
    const Surface* surface = nullptr;
    bool skinned = false;
    std::uint32_t first_shape = 0;  ///< its morph shapes, among all the points'
    std::uint32_t first_point = 0;
    std::uint32_t points = 0;
    std::vector<std::uint32_t> point_of;  ///< for each vertex; `no_point` for one that nothing draws
    bool mirrored = false;                ///< by its node, so that players take its corners in the other order
};

/// Vertices of a patch that differ only in their normals or texture are one point.
struct MeshPoint {
    Vec3 position{0};  ///< as the file has it
    Vec3 placed{0};    ///< in the world, in the rest pose and with no morph
    std::uint32_t patch = 0;
    std::uint32_t first_influence = 0;
    std::uint32_t influences = 0;
    std::uint32_t first_offset = 0;
    std::uint32_t offsets = 0;
    bool only_in_slivers = false;  ///< which an optimiser may drop, and the point with them
};

struct MeshPoints {
    std::shared_ptr<const Geometry> geometry;
    std::vector<Anchor> anchors;
    std::vector<Affine> rest;  ///< of each anchor
    std::vector<Patch> patches;
    std::vector<MeshPoint> points;
    std::vector<Influence> influences;  ///< of anchors, heaviest first, with weights that add up to 1
    std::vector<kernels::Offset> offsets;
    std::uint32_t shapes = 0;
    double size = 0;  ///< the longest side of the box around them

    [[nodiscard]] std::span<const Influence> influences_of(std::uint32_t point) const {
        return std::span(influences).subspan(points[point].first_influence, points[point].influences);
    }

    [[nodiscard]] std::span<const kernels::Offset> offsets_of(std::uint32_t point) const {
        return std::span(offsets).subspan(points[point].first_offset, points[point].offsets);
    }

    [[nodiscard]] const Patch& patch_of(std::uint32_t point) const { return patches[points[point].patch]; }

    /// The entity that pulls on it most.
    [[nodiscard]] EntityId main_joint_of(std::uint32_t point) const {
        return anchors[influences_of(point)[0].joint].entity;
    }

    [[nodiscard]] EntityId carrier_of(const Patch& patch) const { return geometry->instances[patch.instance].entity; }

    /// A point's morph offset as it shows in the world, in the rest pose.
    [[nodiscard]] Vec3 placed_offset(std::uint32_t point, const Vec3& offset) const;

    /// Stands for all of a point's morph offsets, whatever the order of the targets.
    [[nodiscard]] Vec3 morph_mark(std::uint32_t point) const;
};

/// Two vectors are never further apart along it than they are in space.
[[nodiscard]] inline double along_a_line(const Vec3& v) { return 0.48 * v.x + 0.6 * v.y + 0.64 * v.z; }

/// Over its longest side.
[[nodiscard]] double height_of_triangle(const Vec3& a, const Vec3& b, const Vec3& c);

[[nodiscard]] std::size_t count_vertices(const Geometry& geometry);

/// Adds a gap for each part that wasn't read. Returns false, with a gap too, if there are too many vertices to measure.
bool note_unmeasured(const Geometry& geometry, Evidence& evidence);

/// The clip has geometry.
[[nodiscard]] MeshPoints points_of(const Sequence& clip);

/// Where each point is in a pose.
[[nodiscard]] std::vector<Vec3> posed_points(const MeshPoints& mesh, const Sequence& clip, const Pose& pose);

}  // namespace animstep
