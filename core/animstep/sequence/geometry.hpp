// The meshes and skins that a file's clips share.
#pragma once

#include <animstep/sequence/sequence.hpp>

namespace animstep {

/// One joint's pull on a vertex.
struct Influence {
    std::uint32_t joint = 0;  ///< an index into the skin's joints
    float weight = 0;

    friend bool operator==(const Influence&, const Influence&) = default;
};

struct Triangle {
    std::array<std::uint32_t, 3> corners{};  ///< anticlockwise, seen from the front
    std::uint32_t material = 0;              ///< in the surface's look, if it has one
    bool continues_polygon = false;  ///< its first two corners are a diagonal, which another program may cut otherwise
};

/// A line between two vertices, or a point if they are one.
using Segment = std::array<std::uint32_t, 2>;

/// Which sides of a triangle are drawn.
enum class Sides : std::uint8_t { unstated, front, both };

/// For a morph target with in-between shapes: one shape, and the weight at which it is fully on.
struct MorphStage {
    std::uint32_t weight = 0;  ///< an index into the entity's weights
    float full_at = 1;
};

struct SurfaceLook;

/// With neither triangles nor segments, each vertex is drawn as a point.
struct Surface {
    std::vector<Vec3> positions;
    std::vector<Triangle> triangles;
    std::vector<std::vector<Vec3>> morphs;  ///< offsets for each target; empty where it moves no vertex
    std::size_t influences_each = 0;
    std::vector<Influence> influences;

    /// Empty, if each of `morphs` follows the weight of its index. Otherwise one for each, with the stages of one
    /// weight next to each other and rising.
    std::vector<MorphStage> stages;
    std::vector<Segment> segments;
    Sides sides = Sides::unstated;
    std::optional<std::vector<std::string>> morph_names;  ///< one for each of `morphs`, if the file can state them
    std::shared_ptr<const SurfaceLook> look;              ///< null unless it was read for drawing or converting
};

/// From their lanes, three each.
template <class Number>
[[nodiscard]] std::vector<Vec3> as_points(const std::vector<Number>& lanes) {
    std::vector<Vec3> points(lanes.size() / 3);
    for (std::size_t i = 0; i < points.size(); ++i) points[i] = {lanes[3 * i], lanes[3 * i + 1], lanes[3 * i + 2]};
    return points;
}

struct Skin {
    std::vector<EntityId> joints;
    std::vector<Affine> inverse_binds;
};

struct MeshInstance {
    EntityId entity = no_entity;
    std::size_t mesh = 0;
    std::optional<std::size_t> skin;
    Affine placement{1};  ///< of a rigid mesh within its entity
};

/// A mesh that is compared as it is stored, for want of its vertices.
struct MeshDigest {
    EntityId entity = no_entity;
    std::string digest;
};

/// Poses never depend on it.
struct Geometry {
    std::vector<std::vector<Surface>> meshes;
    std::vector<Skin> skins;
    std::vector<MeshInstance> instances;
    std::vector<std::string> not_checked;  ///< meshes, or ways of deforming them, that were not read
    std::vector<MeshDigest> unread;
};

}  // namespace animstep
