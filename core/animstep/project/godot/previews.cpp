// The editor saves whatever pose it is showing, unless RESET keys it. So a saved value that clips pass through says
// nothing, and one that no clip comes near was meant.
#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/project/godot/scene.hpp>
#include <limits>

namespace animstep::godot {
namespace {

/// What the clips do to one part of one node.
struct KeyedPart {
    const Track* first = nullptr;  // RESET's, if it has one
    bool is_reset = false;
    Vec3 least{std::numeric_limits<float>::max()};
    Vec3 most{std::numeric_limits<float>::lowest()};
    bool has_range = true;

    void add(const Track& track, bool resets) {
        if (first == nullptr || (resets && !is_reset)) first = &track;
        is_reset = is_reset || resets;
        has_range = has_range && track.lanes <= 3;
        for (std::size_t i = 0; has_range && i < track.values.size(); ++i) {
            const auto lane = static_cast<int>(i % track.lanes);
            least[lane] = std::min(least[lane], track.values[i]);
            most[lane] = std::max(most[lane], track.values[i]);
        }
    }

    [[nodiscard]] bool passes_through(float value, int lane) const {
        const float slack = (most[lane] - least[lane]) / 10 + 1e-4F * (1 + std::abs(value));  // curves overshoot
        return value >= least[lane] - slack && value <= most[lane] + slack;
    }

    [[nodiscard]] bool could_show(const Entity& saved, TrackKind kind) const {
        if (is_reset || !has_range || kind == TrackKind::visible) return true;
        if (kind == TrackKind::rotation) {
            const double middle = (least.x + most.x) / 2;
            const double degrees = to_euler(glm::dquat(saved.rest.rotation), {2, 0, 1}).z;
            return passes_through(static_cast<float>(middle + short_turn(middle, degrees)), 0);
        }
        const Vec3& value = kind == TrackKind::position ? saved.rest.position : saved.rest.scale;
        return passes_through(value.x, 0) && passes_through(value.y, 1) && passes_through(value.z, 2);
    }
};

void start_as(const Track& track, Entity& entity) {
    const std::span<const float> lanes = track.value(0);
    if (track.kind == TrackKind::visible) {
        entity.visible = lanes[0] != 0;
    } else if (track.kind == TrackKind::rotation) {
        entity.rest.rotation = is_in_degrees(track) ? Quat(about_axis(2, lanes[0])) : quat_from(lanes.data());
    } else {
        (track.kind == TrackKind::position ? entity.rest.position : entity.rest.scale) = {lanes[0], lanes[1], lanes[2]};
    }
}

}  // namespace

void forget_previews(Scene& scene) {
    constexpr std::array<Named<std::string_view>, 5> saved_as{
        {{"global_position", "position"},
         {"global_rotation", "rotation"},
         {"global_transform", "position, rotation, scale, transform"},
         {"frame_coords", "frame"},
         {"anchors_preset", "anchor_*, offset_*"}}};
    for (const auto& [path, properties] : scene.keyed) {
        for (const std::string& name : properties) {
            if (is_among("frame, skew, *pivot_offset, anchor_*, offset_*, margin_*", name))
                scene.tree.forget(path, name);
            for (const auto& [keyed, saved] : saved_as) {
                if (keyed == name) scene.tree.forget(path, saved);
            }
        }
        if (!path.empty() && scene.tree.at(parent_of(path)).type.ends_with("Container"))
            scene.tree.forget(path, "offset_*, margin_*, anchor_*");
    }
}

void undo_previews(std::span<Sequence> clips, std::span<const EntityPaths> paths, SceneTree& tree) {
    std::map<std::string, std::map<TrackKind, KeyedPart>> parts;
    for (std::size_t i = 0; i < paths.size(); ++i) {
        std::map<EntityId, std::string> path_of;
        for (const auto& [path, entity] : paths[i]) path_of[entity] = path;
        const bool resets = clips[i].name == "RESET" || clips[i].name.ends_with("/RESET");
        for (const Track& track : clips[i].tracks) {
            if (path_of.contains(track.target) && !track.values.empty())
                parts[path_of.at(track.target)][track.kind].add(track, resets);
        }
    }
    for (std::size_t i = 0; i < paths.size(); ++i) {
        for (const auto& [path, id] : paths[i]) {
            const std::string node = path.substr(0, path.find(':'));
            const bool is_bone = node != path;
            // A model's bones are at rest already, and a follower's place comes from its curve.
            if (is_bone && tree.at(node).model != nullptr) continue;
            Entity& entity = clips[i].entities[id];
            if (tree.at(node).type.starts_with("PathFollow")) entity.rest = {.scale = entity.rest.scale};
            for (const auto& [kind, part] : parts[path]) {
                if (is_bone || part.could_show(entity, kind)) start_as(*part.first, entity);
            }
        }
    }
}

}  // namespace animstep::godot
