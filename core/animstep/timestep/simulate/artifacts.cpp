#include <algorithm>
#include <animstep/timestep/simulate/artifacts.hpp>
#include <cmath>

namespace animstep {
namespace {

/// Less than this is rounding, or too small to see.
double least_visible(const Vec3& near) { return 1e-4 + 1e-6 * distance_between(near, {}); }

}  // namespace

void ArtifactFinder::look(const Sequence& scene, const Frame& frame, const Picture& picture) {
    look_at_bodies(scene, frame, picture);
    look_at_points(frame, picture);
    look_at_angles(frame, picture);
    if (picture.settled && last_scene_ == picture.scene) {
        if (picture.played <= last_played_ && frame.delta > Time{}) look_for_stall(scene, frame, picture);
        look_at_cameras(scene, frame, picture);
    }
    last_scene_ = picture.settled ? std::optional(picture.scene) : std::nullopt;
    last_played_ = picture.played;
    last_camera_ = picture.drawn.pose.camera;
    last_lag_ = picture.drawn.camera_lag;
}

void ArtifactFinder::add(ArtifactKind kind, const std::string& entity, const Frame& frame, double size) {
    if (found_.counts[static_cast<std::size_t>(kind)]++ >= Artifacts::most_listed) return;
    found_.listed.push_back({kind, entity, frame.index, frame.wall, size});
}

void ArtifactFinder::look_at_bodies(const Sequence& scene, const Frame& frame, const Picture& picture) {
    const StepPair& steps = *picture.steps;
    for (EntityId entity = 0; entity < steps.breaks.size(); ++entity) {
        const Breaks& breaks = steps.breaks[entity];
        if (!(breaks.spawned || breaks.displaced) || !picture.drawn.blended[entity] || !is_shown(steps.after, entity))
            continue;
        const Vec3& drawn = picture.drawn.world[entity][3];
        const double from_now = distance_between(drawn, steps.world_after[entity][3]);
        const double from_before = distance_between(drawn, steps.world_before[entity][3]);

        // In local space, so that a dragged parent isn't reported again through each child.
        const bool was_there = is_shown(steps.before, entity);
        const Vec3& own_now = steps.after.entities[entity].local.position;
        const double own_move = was_there ? distance_between(steps.before.entities[entity].local.position, own_now) : 0;
        const double own_offset = distance_between(picture.drawn.pose.entities[entity].local.position, own_now);
        if (breaks.spawned && own_offset > own_move + least_visible(own_now)) {
            add(ArtifactKind::origin_drag, scene.entities[entity].id, frame, from_now);
        } else if (breaks.displaced && was_there && std::min(from_now, from_before) > least_visible(drawn)) {
            add(ArtifactKind::streak, scene.entities[entity].id, frame, std::min(from_now, from_before));
        }
    }
}

void ArtifactFinder::look_at_points(const Frame& frame, const Picture& picture) {
    for (const std::string& name : picture.steps->jumped_values) {
        if (picture.drawn.pose.values.at(name).kind != TrackKind::point) continue;
        const auto point_in = [&](const Pose& pose) { return point_of(pose.values.at(name)); };
        const Vec3 drawn = point_in(picture.drawn.pose);
        const double off = std::min(distance_between(drawn, point_in(picture.steps->before)),
                                    distance_between(drawn, point_in(picture.steps->after)));
        if (off > least_visible(drawn)) add(ArtifactKind::streak, name, frame, off);
    }
}

void ArtifactFinder::look_at_angles(const Frame& frame, const Picture& picture) {
    for (const auto& [name, value] : picture.drawn.pose.values) {
        if (value.kind != TrackKind::angle) continue;
        const float before = picture.steps->before.values.at(name).lanes[0];
        const float after = picture.steps->after.values.at(name).lanes[0];
        const double to_before = std::abs(short_turn(value.lanes[0], before));
        const double to_after = std::abs(short_turn(value.lanes[0], after));
        const bool off_the_short_arc = to_before + to_after > std::abs(short_turn(before, after)) + 0.1;
        if (off_the_short_arc) add(ArtifactKind::long_turn, name, frame, std::min(to_before, to_after));
    }
}

/// Time stood still or ran backwards. That shows only if something is on the move, so the fastest thing is named.
void ArtifactFinder::look_for_stall(const Sequence& scene, const Frame& frame, const Picture& picture) {
    const StepPair& steps = *picture.steps;
    const std::string* fastest = nullptr;
    double furthest = 0;
    const auto consider = [&](const std::string& name, double moved, double least) {
        if (moved <= std::max(furthest, least)) return;
        fastest = &name;
        furthest = moved;
    };
    for (EntityId entity = 0; entity < steps.breaks.size(); ++entity) {
        if (steps.breaks[entity].jumped || steps.breaks[entity].displaced || !is_shown(steps.after, entity)) continue;
        if (!scene.entities[entity].interpolate || scene.entities[entity].follow != no_entity) continue;
        const Affine& before = steps.world_before[entity];
        const Affine& after = steps.world_after[entity];
        for (const Vec3& point : {Vec3(0), Vec3(0.1F, 0, 0), Vec3(0, 0.1F, 0)}) {  // so that turning on the spot counts
            consider(scene.entities[entity].id,
                     distance_between(transform_point(before, point), transform_point(after, point)),
                     least_visible(after[3]));
        }
    }
    const bool bodies_move = fastest != nullptr;
    for (const auto& [name, value] : steps.after.values) {
        if (bodies_move || steps.jumped_values.contains(name)) continue;
        const std::vector<float>& before = steps.before.values.at(name).lanes;
        for (std::size_t lane = 0; lane < before.size(); ++lane) {
            const double change = value.kind == TrackKind::angle ? short_turn(before[0], value.lanes[0])
                                                                 : value.lanes[lane] - before[lane];
            consider(name, std::abs(change), least_visible({}));
        }
    }
    if (fastest == nullptr || picture.step_length == Time{}) return;
    add(ArtifactKind::stall, *fastest, frame,
        furthest * ratio(frame.delta + last_played_ - picture.played, picture.step_length));
}

/// A steady lag can't be seen. One that changes from frame to frame shakes the whole picture.
void ArtifactFinder::look_at_cameras(const Sequence& scene, const Frame& frame, const Picture& picture) {
    const EntityId live = picture.drawn.pose.camera;
    for (EntityId entity = 0; live == last_camera_ && entity < last_lag_.size(); ++entity) {
        if (scene.entities[entity].follow == no_entity || (live != no_entity && live != entity)) continue;
        const double shake = distance_between(picture.drawn.camera_lag[entity], last_lag_[entity]);
        if (shake > least_visible(picture.drawn.world[entity][3]))
            add(ArtifactKind::camera_judder, scene.entities[entity].id, frame, shake);
    }
}

}  // namespace animstep
