// The tools for planting a known fault in a clip.
#pragma once

#include <algorithm>
#include <animstep/base/random.hpp>
#include <animstep/base/trig.hpp>
#include <animstep/lint/lint.hpp>
#include <animstep/lint/motion/rig.hpp>
#include <animstep/sequence/channel.hpp>
#include <animstep/sequence/drivers.hpp>
#include <animstep/sequence/player.hpp>
#include <functional>
#include <glm/ext/quaternion_common.hpp>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>

namespace animstep::planting {

/// `length` of the clip from `from`, with a key on every frame of every channel that moves.
inline Sequence baked(const Sequence& clip, std::int64_t hz, Time from, Time length) {
    Sequence result = without_tracks(clip);
    result.rate = {hz};
    const std::int64_t frames = std::max<std::int64_t>(1, nearest_frame(result.rate, length));
    result.timing.duration = frame_time(result.rate, frames);
    std::vector<Time> times;
    for (std::int64_t frame = 0; frame <= frames; ++frame) times.push_back(from + scaled(length, frame, frames));
    std::deque<Track> storage;
    for (const Track* track : separate_channels(clip.tracks, storage)) {
        if (!moves_entity(track->kind)) continue;
        Track& copy = result.tracks.emplace_back(without_keys(*track));
        copy.lanes = track->kind == TrackKind::rotation ? 4 : 3;
        copy.values = sample_track(*track, std::span(times).first(is_constant(*track) ? 1 : times.size()));
        for (std::size_t key = 0; key < copy.values.size() / copy.lanes; ++key)
            copy.times.push_back(frame_time(result.rate, static_cast<std::int64_t>(key)));
    }
    return result;
}

/// A clip to plant one fault in, and what the linter should then say.
struct Plot {
    Sequence clip;
    const LintRig& rig;
    Random& random;
    LintSettings settings;
    EntityId joint = no_entity;         ///< none: any will do
    std::optional<std::int64_t> frame;  ///< none: the fault has no one moment
    std::vector<EntityId> equals;       ///< other joints that have the fault just as much

    [[nodiscard]] std::int64_t last() const { return nearest_frame(clip.rate, clip.timing.duration); }
    [[nodiscard]] std::int64_t frames_in(double length) const { return nearest_frame(clip.rate, seconds(length)); }

    /// With a key on every frame.
    Track& track(TrackKind kind, EntityId entity) {
        auto found = std::ranges::find_if(
            clip.tracks, [&](const Track& each) { return each.kind == kind && each.target == entity; });
        if (found == clip.tracks.end()) {
            found = clip.tracks.insert(found, Track{kind, "", entity, false, kind == TrackKind::rotation ? 4U : 3U});
            add_key(*found, {},
                    std::span<const float>(write_lanes(clip.entities[entity].rest))
                        .subspan(first_lane(kind), found->lanes));
        }
        const std::vector<float> held(found->value(0).begin(), found->value(0).end());
        while (std::ssize(found->times) <= last())
            add_key(*found, frame_time(clip.rate, std::ssize(found->times)), held);
        return *found;
    }

    /// A joint that carries more than a hand, and turns by at least that much.
    bool pick_joint(double degrees, bool in_limb = false) {
        std::vector<EntityId> joints;
        for (const Track& each : clip.tracks) {
            const Joint& it = rig.joints[each.target];
            const EntityId parent = clip.entities[each.target].parent;
            if (each.kind != TrackKind::rotation || !it.is_bone || (rig.has_mesh && !it.carries) ||
                it.reach < 0.12 * rig.size)
                continue;
            if (in_limb && (parent == no_entity || rig.joints[parent].twin == no_entity ||
                            distance_between(it.rest[3], rig.joints[parent].rest[3]) < 0.1 * rig.size))
                continue;
            if (range_of(each) >= degrees) joints.push_back(each.target);
        }
        if (!joints.empty()) joint = random.pick(joints);
        return !joints.empty();
    }

    static double range_of(const Track& turns, std::size_t from = 0, std::size_t end = SIZE_MAX) {
        double range = 0;
        for (std::size_t key = from; key < std::min(end, turns.size()); ++key)
            range = std::max(range,
                             degrees_between(quat_from(turns.value(from).data()), quat_from(turns.value(key).data())));
        return range;
    }

    /// Every entity's place in the world, on each frame.
    [[nodiscard]] std::vector<std::vector<Vec3>> places() const {
        Poser poser(clip);
        std::vector<std::vector<Vec3>> paths(clip.entities.size());
        for (std::int64_t key = 0; key <= last(); ++key) {
            const std::vector<Affine> world = world_transforms(clip, poser.at(frame_time(clip.rate, key)));
            for (std::size_t entity = 0; entity < world.size(); ++entity) paths[entity].push_back(world[entity][3]);
        }
        return paths;
    }

    /// Bell-shaped, with a deviation of 1.
    double noise() { return 2 * (random.unit() + random.unit() + random.unit() - 1.5); }

    /// Half the time one of the joint's own axes, where a hinge hides a fault best.
    glm::dvec3 axis() {
        glm::dvec3 along{noise(), noise(), noise()};
        if (random.chance(0.5)) return glm::normalize(along);
        along = glm::dvec3(0);
        along[static_cast<int>(random.between(0, 2))] = random.chance(0.5) ? 1 : -1;
        return along;
    }

    void turn(std::int64_t key, const glm::dvec3& by) {
        const double degrees = glm::length(by);
        if (degrees == 0) return;
        const auto [sin, cos] = portable::sincos_degrees(degrees / 2);
        float* lanes = &track(TrackKind::rotation, joint).values[4 * key];
        std::ranges::copy(lanes_of(Quat(glm::dquat(quat_from(lanes)) * glm::dquat(cos, by * (sin / degrees)))), lanes);
    }

    /// Moves the whole character, in the world.
    void shift(const std::function<glm::dvec3(std::int64_t)>& by) {
        for (const EntityId top : rig.order) {
            if (clip.entities[top].parent != no_entity) continue;
            Track& moves = track(TrackKind::position, top);
            for (std::int64_t key = 0; key <= last(); ++key) {
                for (int lane = 0; lane < 3; ++lane) moves.values[3 * key + lane] += static_cast<float>(by(key)[lane]);
            }
        }
    }
};

}  // namespace animstep::planting
