#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/sequence/hierarchy.hpp>
#include <animstep/timestep/body.hpp>
#include <animstep/timestep/simulate/drawn_pose.hpp>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>

namespace animstep {
namespace {

constexpr std::array<Named<BlendMode>, 4> blend_modes{{{"guarded", BlendMode::guarded},
                                                       {"plain", BlendMode::plain},
                                                       {"unseeded", BlendMode::unseeded},
                                                       {"none", BlendMode::none}}};

void blend_lanes(const StepBlend& blend, const std::vector<float>& from, std::vector<float>& to) {
    for (std::size_t lane = 0; lane < std::min(from.size(), to.size()); ++lane)
        to[lane] = blend.between(from[lane], to[lane]);
}

/// `value` goes in as the last step left it.
void blend_guarded(const StepBlend& blend, const Value& before, Value& value) {
    std::vector<float>& lanes = value.lanes;
    if (value.kind == TrackKind::angle) {
        lanes[0] = blend.turn(before.lanes[0], lanes[0]);
    } else if (value.kind != TrackKind::point || !blend.moves_too_far(point_of(before), point_of(value))) {
        blend_lanes(blend, before.lanes, lanes);
    }
}

/// Puts an entity at a world position, whatever its parent is drawn at.
void place_in_world(const Sequence& scene, EntityId entity, const Vec3& position, DrawnPose& drawn) {
    EntityState& state = drawn.pose.entities[entity];
    const bool follows = state.parent == no_entity;
    const Affine& above = drawn.world[follows ? scene.entities[entity].follow : state.parent];
    const glm::dmat3 axes = follows ? glm::dmat3(1) : glm::dmat3(above[0], above[1], above[2]);
    if (glm::determinant(axes) != 0)
        state.local.position = glm::inverse(axes) * (glm::dvec3(position) - glm::dvec3(above[3]));
}

}  // namespace

BlendMode parse_blend_mode(std::string_view name) { return choose("blend mode", name, blend_modes); }

std::string_view to_string(BlendMode mode) { return name_of(mode, blend_modes); }

CameraPhase parse_camera_phase(std::string_view name) {
    constexpr std::array<Named<CameraPhase>, 2> phases{{{"late", CameraPhase::late}, {"early", CameraPhase::early}}};
    return choose("camera phase", name, phases);
}

DrawnPose draw_between(const Sequence& scene, const StepPair& steps, const StepBlend& blend, BlendMode mode,
                       CameraPhase phase) {
    const auto count = static_cast<EntityId>(scene.entities.size());
    DrawnPose drawn{steps.after, {}, std::vector<bool>(count), std::vector<Vec3>(count, Vec3(0))};
    if (!blend.is_between() || mode == BlendMode::none) {
        drawn.world = steps.world_after;
        return drawn;
    }
    const bool guarded = mode == BlendMode::guarded;
    const auto follows = [&](EntityId entity) {
        return scene.entities[entity].follow != no_entity && steps.after.entities[entity].parent == no_entity;
    };
    Jumps jumps;
    std::vector<EntityId> too_fast;
    for (EntityId entity = 0; guarded && entity < count; ++entity) {
        const bool fast =
            !follows(entity) && blend.moves_too_far(steps.world_before[entity][3], steps.world_after[entity][3]);
        if (fast) too_fast.push_back(entity);
        if (fast || steps.breaks[entity].jumped) jumps.mark(entity, blend.last_step());
    }

    // The limit on distance is in world space, and has been applied, so local positions blend without one.
    const StepBlend local_blend(blend.amount(), blend.last_step());
    for (EntityId entity = 0; entity < count; ++entity) {
        const StepBlend own = local_blend.for_entity(entity, steps.after, jumps);
        drawn.blended[entity] = own.is_between() && scene.entities[entity].interpolate;
        if (!drawn.blended[entity]) continue;
        const EntityState& before = steps.before.entities[entity];
        EntityState& state = drawn.pose.entities[entity];
        const bool seeded_now = steps.breaks[entity].spawned && !is_shown(steps.before, entity);
        const Transform from = mode == BlendMode::unseeded && steps.breaks[entity].spawned ? Transform{}
                               : seeded_now                                                ? state.local
                                                                                           : before.local;
        Body body(from);
        body.step_to(state.local);
        state.local = body.drawn(own);
        if (!guarded && from.rotation != body.stepped().rotation)
            state.local.rotation = slerp(from.rotation, body.stepped().rotation, own.amount());
        blend_lanes(own, before.weights, state.weights);
    }
    for (auto& [name, value] : drawn.pose.values) {
        const Value& before = steps.before.values.at(name);
        if (!guarded) blend_lanes(blend, before.lanes, value.lanes);
        if (guarded && !steps.jumped_values.contains(name)) blend_guarded(blend, before, value);
    }

    drawn.world = world_transforms(scene, drawn.pose);
    bool moved = false;
    for (const EntityId entity : too_fast) {
        const EntityId parent = drawn.pose.entities[entity].parent;
        if (parent == no_entity || jumps.jumped(steps.after, parent, blend.last_step())) continue;
        place_in_world(scene, entity, steps.world_after[entity][3], drawn);
        moved = true;
    }
    for (EntityId entity = 0; phase == CameraPhase::early && entity < count; ++entity) {
        if (!follows(entity)) continue;
        drawn.camera_lag[entity] = steps.world_after[entity][3] - drawn.world[entity][3];
        place_in_world(scene, entity, steps.world_after[entity][3], drawn);
        moved = true;
    }
    if (moved) drawn.world = world_transforms(scene, drawn.pose);
    return drawn;
}

}  // namespace animstep
