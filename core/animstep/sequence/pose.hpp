// The state of a scene at one moment.
#pragma once

#include <animstep/sequence/sequence.hpp>
#include <map>

namespace animstep {

struct EntityState {
    Transform local;
    std::vector<float> weights;
    EntityId parent = no_entity;
    bool visible = true;  ///< its own flag; see is_shown
    bool alive = true;    ///< a game clears this when it destroys the entity, and players then leave it alone

    friend bool operator==(const EntityState&, const EntityState&) = default;
};

/// What a number, angle, point or color track holds.
struct Value {
    TrackKind kind = TrackKind::number;
    std::vector<float> lanes;

    friend bool operator==(const Value&, const Value&) = default;
};

/// The state of a scene at one moment.
struct Pose {
    std::vector<EntityState> entities;
    std::map<std::string, Value> values;
    EntityId camera = no_entity;
    int fade = 0;  ///< from a fade track

    friend bool operator==(const Pose&, const Pose&) = default;
};

/// The entities as declared, before any track.
[[nodiscard]] Pose rest_pose(const Sequence& sequence);

/// Whether the entity and all its ancestors are visible.
[[nodiscard]] bool is_shown(const Pose& pose, EntityId entity);

/// The same for every entity, in time that doesn't grow with their depth.
[[nodiscard]] std::vector<bool> shown_entities(const Sequence& sequence, const Pose& pose);

[[nodiscard]] std::vector<EntityId> parents_in(const Pose& pose);

/// One matrix for each entity. A following camera is placed from the world position of what it follows.
[[nodiscard]] std::vector<Affine> world_transforms(const Sequence& sequence, const Pose& pose);

}  // namespace animstep
