#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/sequence/hierarchy.hpp>
#include <animstep/sequence/kernels.hpp>
#include <animstep/sequence/pose.hpp>

namespace animstep {

Pose rest_pose(const Sequence& sequence) {
    Pose pose;
    for (const Entity& entity : sequence.entities) {
        pose.entities.push_back({entity.rest, entity.weights, entity.parent, entity.visible});
    }
    return pose;
}

bool is_shown(const Pose& pose, EntityId entity) {
    for (std::size_t depth = 0; entity != no_entity; entity = pose.entities[entity].parent) {
        if (entity >= pose.entities.size() || ++depth > pose.entities.size())
            fail("the pose has a parent that is out of range, or a cycle of parents");
        if (!pose.entities[entity].visible) return false;
    }
    return true;
}

std::vector<bool> shown_entities(const Sequence& sequence, const Pose& pose) {
    std::vector<bool> shown(pose.entities.size());
    for (const EntityId entity : make_hierarchy(sequence, parents_in(pose)).order) {
        const EntityState& state = pose.entities[entity];
        shown[entity] = state.visible && (state.parent == no_entity || shown[state.parent]);
    }
    return shown;
}

std::vector<EntityId> parents_in(const Pose& pose) {
    std::vector<EntityId> parents(pose.entities.size());
    std::ranges::transform(pose.entities, parents.begin(), &EntityState::parent);
    return parents;
}

std::vector<Affine> world_transforms(const Sequence& sequence, const Pose& pose) {
    const std::size_t count = pose.entities.size();
    thread_local Batch local;
    thread_local Batch world;
    local.resize(count * transform_lanes, 1);
    world.resize(count * kernels::affine_rows, 1);
    std::size_t row = 0;
    for (const EntityState& entity : pose.entities) {
        for (const float lane : write_lanes(entity.local)) kernels::fill(lane, 1, local.rows()[row++]);
    }
    compose_world(make_hierarchy(sequence, parents_in(pose)), local.rows(), 1, world.rows());
    std::vector<Affine> matrices(count);
    for (EntityId entity = 0; entity < count; ++entity) {
        const Affine& matrix = matrices[entity] = world_in(world.rows(), entity, 0);
        const Vec3 sum = matrix[0] + matrix[1] + matrix[2] + matrix[3];
        if (!std::isfinite(sum.x + sum.y + sum.z))
            fail_at({sequence.file}, "the world transform of {} overflows 32-bit floats; check its ancestors' scales",
                    quote(sequence.entities[entity].id));
    }
    return matrices;
}

}  // namespace animstep
