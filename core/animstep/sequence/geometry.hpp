#pragma once

#include <animstep/sequence/sequence.hpp>

namespace animstep {

/// One joint's pull on a vertex.
struct Influence {
    std::uint32_t joint = 0;  ///< an index into the skin's joints
    float weight = 0;
};

struct Triangle {
    std::array<std::uint32_t, 3> corners{};
    Color color;
};

struct Surface {
    std::vector<Vec3> positions;
    std::vector<Triangle> triangles;
    std::vector<std::vector<Vec3>> morphs;  ///< offsets for each target; empty where it moves no vertex
    std::size_t influences_each = 0;
    std::vector<Influence> influences;
};

struct Skin {
    std::vector<EntityId> joints;
    std::vector<Affine> inverse_binds;
};

struct MeshInstance {
    EntityId entity = no_entity;
    std::size_t mesh = 0;
    std::optional<std::size_t> skin;
};

/// What strips need of a glTF file's meshes. Poses never depend on it.
struct Geometry {
    std::vector<std::vector<Surface>> meshes;
    std::vector<Skin> skins;
    std::vector<MeshInstance> instances;
};

}  // namespace animstep
