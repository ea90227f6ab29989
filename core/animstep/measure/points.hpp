// All of a file's meshes as one list of distinct vertices, each with what moves it.
#pragma once

#include <animstep/sequence/kernels.hpp>
#include <animstep/sequence/pose.hpp>

namespace animstep {

/// A matrix that vertices hang from: an entity's world transform after a bind matrix.
struct Anchor {
    EntityId entity = no_entity;  ///< none for a skinned vertex with no weight, which stays where it is
    Affine bind{1};
    std::uint32_t place_in_skin = 0;
};

/// One surface of one mesh instance.
struct Patch {
    std::uint32_t instance = 0;
    const Surface* surface = nullptr;
    bool skinned = false;
    std::uint32_t first_shape = 0;  ///< its morph shapes, among all the points'
    std::uint32_t first_point = 0;
    std::uint32_t points = 0;
    std::vector<std::uint32_t> point_of;  ///< for each vertex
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

    [[nodiscard]] EntityId carrier_of(const Patch& patch) const { return geometry->instances[patch.instance].entity; }

    /// A point's morph offset as it shows in the world, in the rest pose.
    [[nodiscard]] Vec3 placed_offset(std::uint32_t point, const Vec3& offset) const;
};

[[nodiscard]] std::size_t count_vertices(const Geometry& geometry);

/// The clip has geometry.
[[nodiscard]] MeshPoints points_of(const Sequence& clip);

/// Where each point is in a pose.
[[nodiscard]] std::vector<Vec3> posed_points(const MeshPoints& mesh, const Sequence& clip, const Pose& pose);

}  // namespace animstep
