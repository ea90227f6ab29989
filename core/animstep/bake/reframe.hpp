// States the same motion in other units and axes, without resampling it.
#pragma once

#include <animstep/sequence/sequence.hpp>
#include <functional>

namespace animstep {

/// Scales by one factor, then turns, then moves. A negative factor makes it a mirror.
struct Similarity {
    double scale = 1;
    glm::dquat rotation{1, 0, 0, 0};
    glm::dvec3 position{0};
};

/// Gives the clips an edited copy of the meshes that they share, if they have any.
void edit_geometry(std::span<Sequence> clips, const std::function<void(Geometry&)>& edit);

/// Makes each entity's world transform `world * old * axes[entity]`, and leaves every vertex at `world` of where it
/// was. Each of `axes` has no position. One that turns axes between axes is right only for an even scale. The clips
/// share their entities and have no scenes.
void reframe(std::span<Sequence> clips, const Similarity& world, std::span<const Similarity> axes);

/// Stores each mesh's vertices in the axes of its entity, or of one of its joints, picked by name. Two exports of a
/// mesh then have the same numbers, whatever spaces they were stored in, so a symmetric one can't pair with itself
/// turned.
void store_meshes_by_entity(std::span<Sequence> clips);

/// Takes out an entity that only holds others, and gives its transform to its children. Changes nothing, and returns
/// false, if it moves, hides, scales unevenly, has a mesh or no children, or anything else refers to it.
bool dissolve(std::span<Sequence> clips, EntityId entity);

}  // namespace animstep
