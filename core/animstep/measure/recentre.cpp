#include <animstep/measure/recentre.hpp>
#include <animstep/sequence/drivers.hpp>
#include <animstep/sequence/hierarchy.hpp>
#include <tuple>

namespace animstep {

namespace {

struct Version {
    const Sequence& clip;
    Drivers drivers{clip.tracks};
};

bool has_same_part(const Version& a, EntityId ours, const Version& b, EntityId theirs, TrackKind part) {
    const Track* x = a.drivers.find(part, ours);
    const Track* y = b.drivers.find(part, theirs);
    if (x != nullptr && y != nullptr) {
        return std::tie(x->kind, x->times, x->values, x->styles, x->in_tangents, x->out_tangents, x->entities) ==
               std::tie(y->kind, y->times, y->values, y->styles, y->in_tangents, y->out_tangents, y->entities);
    }
    const Transform& p = a.clip.entities[ours].rest;
    const Transform& q = b.clip.entities[theirs].rest;
    return x == y && (part == TrackKind::parent || (part == TrackKind::position ? p.position == q.position
                                                    : part == TrackKind::scale  ? p.scale == q.scale
                                                                                : p.rotation == q.rotation));
}

bool hangs_alike(const Sequence& a, EntityId entity, const Sequence& b, std::span<const EntityId> match) {
    if (match[entity] == no_entity) return false;
    const auto pairs = [&](EntityId ours, EntityId theirs) {
        return ours == no_entity ? theirs == no_entity : theirs != no_entity && match[ours] == theirs;
    };
    const Entity& other = b.entities[match[entity]];
    return pairs(a.entities[entity].parent, other.parent) && pairs(a.entities[entity].follow, other.follow);
}

void shift_entities(Sequence& clip, std::span<const Vec3> offsets) {
    for (std::size_t i = 0; i < offsets.size(); ++i) clip.entities[i].rest.position -= offsets[i];
    for (Track& track : clip.tracks) {
        if (track.kind != TrackKind::position && track.kind != TrackKind::transform) continue;
        for (std::size_t at = 0; at < track.values.size(); at += track.lanes) {
            for (int axis = 0; axis < 3; ++axis) track.values[at + axis] -= offsets[track.target][axis];
        }
    }
}

}  // namespace

std::optional<std::array<Sequence, 2>> recentred(const Sequence& a, const Sequence& b, std::span<const EntityId> match,
                                                 double far) {
    const Version ours{a};
    const Version theirs{b};
    std::array offsets{std::vector<Vec3>(a.entities.size(), Vec3(0)), std::vector<Vec3>(b.entities.size(), Vec3(0))};
    if (!reparent_times(a).empty() || !reparent_times(b).empty()) return {};
    // A shift is the same in both worlds only under ancestors that turn and scale alike.
    std::vector<bool> turns_alike(a.entities.size());
    bool any = false;
    for (const EntityId entity : rest_hierarchy(a).order) {
        const EntityId parent = a.entities[entity].parent;
        if (!hangs_alike(a, entity, b, match) || (parent != no_entity && !turns_alike[parent])) continue;
        turns_alike[entity] = has_same_part(ours, entity, theirs, match[entity], TrackKind::rotation) &&
                              has_same_part(ours, entity, theirs, match[entity], TrackKind::scale);
        const Track* track = ours.drivers.find(TrackKind::position, entity);
        const Vec3 start = track == nullptr ? a.entities[entity].rest.position : read_lanes(track->value(0)).position;
        if (distance_between(start, {}) <= far) continue;
        offsets[0][entity] = offsets[1][match[entity]] = start;
        any = true;
    }
    if (!any) return {};
    std::array copies{a, b};
    for (std::size_t i = 0; i < 2; ++i) shift_entities(copies[i], offsets[i]);
    return copies;
}

bool has_same_motion(const Sequence& a, const Sequence& b, std::span<const EntityId> match) {
    const Version ours{a};
    const Version theirs{b};
    for (EntityId entity = 0; entity < a.entities.size(); ++entity) {
        if (match[entity] == no_entity) continue;
        if (!hangs_alike(a, entity, b, match)) return false;
        for (const TrackKind part : {TrackKind::position, TrackKind::rotation, TrackKind::scale, TrackKind::parent}) {
            if (!has_same_part(ours, entity, theirs, match[entity], part)) return false;
        }
    }
    return true;
}

}  // namespace animstep
