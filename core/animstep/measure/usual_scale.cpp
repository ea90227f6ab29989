// How large each entity is in a clip, which its rest pose may not say.
#include <algorithm>
#include <animstep/measure/pose_error.hpp>
#include <animstep/sequence/drivers.hpp>
#include <animstep/sequence/pose.hpp>

namespace animstep {
namespace {

/// The rest pose, with each entity where the clip starts it, and at its smallest and its largest keyed scale.
std::array<Pose, 2> extreme_poses(const Sequence& clip) {
    std::array<Pose, 2> poses;
    poses.fill(rest_pose(clip));
    const Drivers drivers(clip.tracks);
    const Hierarchy first = hierarchy_at(clip, {});
    for (EntityId entity = 0; entity < clip.entities.size(); ++entity) {
        EntityState& smallest = poses[0].entities[entity];
        if (!first.follows[entity]) smallest.parent = first.above[entity];
        if (const Track* track = drivers.find(TrackKind::position, entity))
            smallest.local.position = read_lanes(track->value(0)).position;
        EntityState& largest = poses[1].entities[entity] = smallest;
        const Track* track = drivers.find(TrackKind::scale, entity);
        for (std::size_t key = 0; track != nullptr && key < track->size(); ++key) {
            const std::span<const float> lanes = track->value(key).last(3);
            const Vec3 scale = glm::abs(Vec3(lanes[0], lanes[1], lanes[2]));
            smallest.local.scale = key == 0 ? scale : glm::min(smallest.local.scale, scale);
            largest.local.scale = key == 0 ? scale : glm::max(largest.local.scale, scale);
            if (track->times[key] >= clip.timing.duration) break;
        }
    }
    return poses;
}

glm::dvec3 axis_lengths(const Affine& matrix) {
    return {distance_between(matrix[0], {}), distance_between(matrix[1], {}), distance_between(matrix[2], {})};
}

double longest_axis(const Affine& matrix) {
    const glm::dvec3 lengths = axis_lengths(matrix);
    return std::max({lengths.x, lengths.y, lengths.z});
}

/// Animators hide things with a scale of 0, 0.001 or 0.01. One of about 1 is a change of units.
bool is_next_to_nothing(double scale, double whole) { return scale < whole / 50 && scale < 0.5; }

/// The world length of each entity's axes: as at rest, unless the clip never has it at that size. An entity that the
/// clip scales to nothing keeps its rest size, so that it stays too small to matter. It isn't nothing if its part of
/// the rig still has a bone longer than `visible`.
std::vector<glm::dvec3> usual_scales(const Sequence& clip, double visible) {
    const std::vector<Affine> rest = world_transforms(clip, rest_pose(clip));
    std::vector<glm::dvec3> scales(rest.size());
    std::ranges::transform(rest, scales.begin(), axis_lengths);
    const auto resizes = [](const Track& track) {
        return track.kind == TrackKind::scale || track.kind == TrackKind::transform || track.kind == TrackKind::parent;
    };
    if (std::ranges::none_of(clip.tracks, resizes)) return scales;

    const std::array<Pose, 2> poses = extreme_poses(clip);
    const std::vector<Affine> smallest = world_transforms(clip, poses[0]);
    const std::vector<Affine> largest = world_transforms(clip, poses[1]);
    std::vector<EntityId> hidden_by(rest.size(), no_entity);  // the highest entity of a run that seems hidden
    std::vector<bool> shows(rest.size());
    for (const EntityId entity : make_hierarchy(clip, parents_in(poses[1])).order) {
        if (!is_next_to_nothing(longest_axis(largest[entity]), longest_axis(rest[entity]))) continue;
        const EntityId parent = poses[1].entities[entity].parent;
        const bool is_highest = parent == no_entity || hidden_by[parent] == no_entity ||
                                is_next_to_nothing(longest_axis(largest[entity]), longest_axis(largest[parent]));
        hidden_by[entity] = is_highest ? entity : hidden_by[parent];
        if (!is_highest && distance_between(largest[entity][3], largest[parent][3]) > visible)
            shows[hidden_by[entity]] = true;
    }
    for (EntityId entity = 0; entity < rest.size(); ++entity) {
        if (hidden_by[entity] != no_entity && !shows[hidden_by[entity]]) continue;
        const double most = longest_axis(largest[entity]);
        for (int axis = 0; axis < 3; ++axis) {
            double& scale = scales[entity][axis];
            const double own = axis_lengths(largest[entity])[axis];
            if (scale < own / 50) scale = std::max(scale, axis_lengths(smallest[entity])[axis]);
            if (is_next_to_nothing(scale, own)) scale = own;
            if (most < 0.99 * scale) scale = most;
        }
    }
    return scales;
}

}  // namespace

std::vector<EntityPair> pair_by_index(const Sequence& expected, double reach) {
    const std::vector<glm::dvec3> scales = usual_scales(expected, reach / 10);
    std::vector<EntityPair> pairs;
    for (EntityId entity = 0; entity < scales.size(); ++entity) {
        EntityPair& pair = pairs.emplace_back(EntityPair{entity, entity});
        for (int axis = 0; axis < 3; ++axis) {
            const double scale = scales[entity][axis];
            pair.reach[axis] = static_cast<float>(scale > 1e-12 && std::isfinite(scale) ? reach / scale : reach);
        }
    }
    return pairs;
}

}  // namespace animstep
