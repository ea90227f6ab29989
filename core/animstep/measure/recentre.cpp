#include <algorithm>
#include <animstep/measure/match.hpp>
#include <animstep/measure/recentre.hpp>
#include <animstep/sequence/drivers.hpp>
#include <tuple>

namespace animstep {

namespace {

struct DrivenClip {
    const Sequence& clip;
    Drivers drivers{clip.tracks};
};

/// An entity's transform, in which only this part is right. Nothing if that part changes.
std::optional<Transform> steady_part(const DrivenClip& version, EntityId entity, TrackKind part) {
    const Track* track = version.drivers.find(part, entity);
    if (track == nullptr) return version.clip.entities[entity].rest;
    if (!is_constant(*track)) return {};
    std::array<float, transform_lanes> lanes = write_lanes({});
    std::ranges::copy(sample_track(*track, std::array{Time{}}), &lanes[first_lane(track->kind)]);
    return read_lanes(lanes);
}

Vec3 first_position(const DrivenClip& version, EntityId entity) {
    const Track* track = version.drivers.find(TrackKind::position, entity);
    return track == nullptr ? version.clip.entities[entity].rest.position : read_lanes(track->value(0)).position;
}

bool has_same_part(const DrivenClip& a, EntityId ours, const DrivenClip& b, EntityId theirs, TrackKind part) {
    const Track* x = a.drivers.find(part, ours);
    const Track* y = b.drivers.find(part, theirs);
    if (x != nullptr && y != nullptr &&
        std::tie(x->kind, x->times, x->values, x->styles, x->in_tangents, x->out_tangents, x->entities) ==
            std::tie(y->kind, y->times, y->values, y->styles, y->in_tangents, y->out_tangents, y->entities))
        return true;
    if (part == TrackKind::parent) return x == y;
    const auto p = steady_part(a, ours, part);
    const auto q = p ? steady_part(b, theirs, part) : std::nullopt;
    return p && q &&
           (part == TrackKind::position ? p->position == q->position
            : part == TrackKind::scale  ? p->scale == q->scale
                                        : p->rotation == q->rotation);
}

bool hangs_alike(const Sequence& a, EntityId entity, const Sequence& b, std::span<const EntityId> match) {
    if (match[entity] == no_entity) return false;
    const Entity& other = b.entities[match[entity]];
    return are_partners(match, a.entities[entity].parent, other.parent) &&
           are_partners(match, a.entities[entity].follow, other.follow);
}

}  // namespace

std::vector<Vec3> far_offsets(const Sequence& clip, double far) {
    std::vector<Vec3> offsets(clip.entities.size(), Vec3(0));
    if (!reparent_times(clip).empty()) return offsets;
    const DrivenClip version{clip};
    std::vector<double> scales(clip.entities.size());  // in the world; 0 once something has turned or grown
    for (const EntityId entity : rest_hierarchy(clip).order) {
        const EntityId parent = clip.entities[entity].parent;
        const double above = parent == no_entity ? 1 : scales[parent];
        if (above == 0) continue;
        const Vec3 start = first_position(version, entity);
        if (above * distance_between(start, {}) > far) offsets[entity] = start;
        const auto own = steady_part(version, entity, TrackKind::scale);
        if (own && steady_part(version, entity, TrackKind::rotation))
            scales[entity] = above * std::max({std::abs(own->scale.x), std::abs(own->scale.y), std::abs(own->scale.z)});
    }
    return offsets;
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

std::optional<std::array<Sequence, 2>> recentred(const Sequence& a, const Sequence& b, std::span<const EntityId> match,
                                                 double far) {
    const DrivenClip ours{a};
    const DrivenClip theirs{b};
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
        const Vec3 start = first_position(ours, entity);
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
    const DrivenClip ours{a};
    const DrivenClip theirs{b};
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
