// What the FBX tests share.
#pragma once

#include <animstep/sequence/deform.hpp>
#include <animstep/sequence/player.hpp>

#include "support/clips.hpp"
#include "support/fbx_files.hpp"

namespace animstep {

inline Asset fbx_asset(const std::string& bytes) { return parse_asset(bytes, "test.fbx", {.surfaces = true}); }
inline Sequence clip_of(const FbxText& file) { return fbx_asset(file.text()).clips[0]; }
inline std::string arm_text() { return read_bytes(fixture("fbx/arm.fbx")); }

inline Affine world_of(const Sequence& clip, const std::string& entity, double time) {
    return world_transforms(clip, pose_at(clip, time)).at(find_entity(clip, entity));
}

inline std::vector<Vec3> vertices_of(const Sequence& clip, const std::string& entity, double time) {
    const Pose pose = pose_at(clip, time);
    for (const MeshInstance& instance : clip.geometry->instances) {
        if (instance.entity == find_entity(clip, entity))
            return deformed_vertices(*clip.geometry, instance, pose, world_transforms(clip, pose));
    }
    return {};
}

MATCHER_P3(IsAt, x, y, z, "") {
    *result_listener << "which is " << arg.x << ", " << arg.y << ", " << arg.z;
    return distance_between(arg, Vec3(x, y, z)) < 1e-4 * std::max(1.0, distance_between(arg, {}));
}

}  // namespace animstep
