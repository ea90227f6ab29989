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
    std::array<std::uint32_t, 3> corners{};
    Color color;
};

/// For a morph target with in-between shapes: one shape, and the weight at which it is fully on.
struct MorphStage {
    std::uint32_t weight = 0;  ///< an index into the entity's weights
    float full_at = 1;
};

struct Surface {
    std::vector<Vec3> positions;
    std::vector<Triangle> triangles;
    std::vector<std::vector<Vec3>> morphs;  ///< offsets for each target; empty where it moves no vertex
    std::size_t influences_each = 0;
    std::vector<Influence> influences;

    /// Empty, if each of `morphs` follows the weight of its index. Otherwise one for each, with the stages of one
    /// weight next to each other and rising.
    std::vector<MorphStage> stages;
    bool was_draco = false;  ///< which the first release didn't draw
};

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

/// Poses never depend on it.
struct Geometry {
    std::vector<std::vector<Surface>> meshes;
    std::vector<Skin> skins;
    std::vector<MeshInstance> instances;
    std::vector<std::string> not_checked;  ///< meshes, or ways of deforming them, that were not read
    bool complete = true;                  ///< false if some mesh couldn't be read, so that its absence says nothing
};

}  // namespace animstep
