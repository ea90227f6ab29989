#include <algorithm>
#include <animstep/base/trig.hpp>
#include <animstep/render/figure.hpp>
#include <animstep/render/palette.hpp>
#include <animstep/sequence/deform.hpp>

namespace animstep {

std::vector<Vec3> shape_points(Shape shape) {
    std::vector<Vec3> points;
    const auto prism = [&](std::initializer_list<Vec2> outline, float depth) {
        for (const Vec2& corner : outline) points.insert(points.end(), {Vec3(corner, depth), Vec3(corner, -depth)});
    };
    if (shape == Shape::box) prism({{-0.5, -0.5}, {0.5, -0.5}, {0.5, 0.5}, {-0.5, 0.5}}, 0.5F);
    if (shape == Shape::triangle) prism({{-0.5, -0.5}, {0.5, -0.5}, {0, 0.5}}, 0.1F);
    if (shape == Shape::line) prism({{0, -0.04}, {1, -0.015}, {1, 0.015}, {0, 0.04}}, 0.02F);
    if (shape == Shape::diamond)
        points = {{0.5, 0, 0}, {-0.5, 0, 0}, {0, 0.5, 0}, {0, -0.5, 0}, {0, 0, 0.5}, {0, 0, -0.5}};
    for (int latitude = -90; shape == Shape::circle && latitude <= 90; latitude += 15) {
        const auto ring = portable::sincos_degrees(latitude);
        for (int longitude = 0; longitude < 360; longitude += 10) {
            const auto [sin, cos] = portable::sincos_degrees(longitude);
            points.emplace_back(cos * ring.cos / 2, sin * ring.cos / 2, ring.sin / 2);
        }
    }
    return points;
}

namespace {

void animate_material(const Pose& pose, Material& material) {
    const auto drive = [&](const std::string& track, float* lanes, std::size_t count) {
        const auto value = pose.values.find(track);
        if (value != pose.values.end() && value->second.lanes.size() == count)
            std::ranges::copy(value->second.lanes, lanes);
    };
    drive(material.tracks.color, &material.color.x, 4);
    drive(material.tracks.offset, &material.uv.offset.x, 2);
    drive(material.tracks.radians, &material.uv.radians, 1);
    drive(material.tracks.scale, &material.uv.scale.x, 2);
}

void add_mesh(const Shot& shot, const MeshInstance& instance, Figure& figure) {
    const Geometry& geometry = *shot.scene->geometry;
    auto first = static_cast<std::uint32_t>(figure.vertices.size());
    std::ranges::copy(deformed_vertices(geometry, instance, shot.pose, shot.world),
                      std::back_inserter(figure.vertices));
    for (const Surface& surface : geometry.meshes[instance.mesh]) {
        Figure::Piece& piece = figure.pieces.emplace_back(
            Figure::Piece{&surface, first, surface.look ? surface.look->materials : std::vector<Material>(1)});
        for (Material& material : piece.materials) animate_material(shot.pose, material);
        first += surface.positions.size();
    }
}

/// A root that stays at the origin while the hips move isn't part of the body, and a bone from it would look like a
/// leg.
bool is_left_at_origin(const Shot& shot, EntityId entity, const std::vector<bool>& moves) {
    for (; entity != no_entity; entity = shot.pose.entities[entity].parent) {
        if (moves[entity] || !(distance_between(shot.world[entity][3], {}) < 1e-4)) return false;
    }
    return shot.world.size() >= 8;
}

void add_joint(const Shot& shot, EntityId entity, const std::vector<bool>& moves, Figure& figure) {
    const Entity& joint = shot.scene->entities[entity];
    const EntityId parent = shot.pose.entities[entity].parent;
    const Vec3& here = shot.world[entity][3];
    if (is_left_at_origin(shot, entity, moves)) return;
    const bool linked = parent != no_entity && shot.scene->entities[parent].shape != Shape::none &&
                        !is_left_at_origin(shot, parent, moves);
    const Color color = joint.color.value_or(palette::blue);
    figure.bones.push_back({linked ? shot.world[parent][3] : here, here, color});
    if (joint.tip) figure.bones.push_back({here, transform_point(shot.world[entity], *joint.tip), color, false});
}

}  // namespace

Shot make_shot(const Sequence& scene, const Pose& pose, Time time, int fade) {
    return {&scene, pose, world_transforms(scene, pose), fade, time};
}

std::vector<bool> cameras_in(const Sequence& scene) {
    std::vector<bool> cameras(scene.entities.size());
    for (std::size_t entity = 0; entity < cameras.size(); ++entity)
        cameras[entity] = scene.entities[entity].follow != no_entity || scene.entities[entity].fov;
    for (const Track& track : scene.tracks) {
        for (const EntityId entity : track.entities) {
            if (track.kind == TrackKind::camera && entity != no_entity) cameras[entity] = true;
        }
    }
    return cameras;
}

Figure figure_of(const Shot& shot, Parts parts) {
    const Sequence& scene = *shot.scene;
    const std::vector<bool> shown = shown_entities(scene, shot.pose);
    Figure figure;
    bool all_meshes_drawn = scene.geometry && !scene.geometry->instances.empty();
    for (std::size_t i = 0; scene.geometry && parts != Parts::skeleton && i < scene.geometry->instances.size(); ++i) {
        const MeshInstance& instance = scene.geometry->instances[i];
        const bool has_facets = std::ranges::any_of(scene.geometry->meshes[instance.mesh],
                                                    [](const Surface& surface) { return !surface.triangles.empty(); });
        all_meshes_drawn = all_meshes_drawn && has_facets;
        if (shown[instance.entity] && has_facets) add_mesh(shot, instance, figure);
    }
    if (parts != Parts::skeleton) add_props(shot, shown, figure);
    const bool skeleton = parts != Parts::mesh || !(all_meshes_drawn || has_decals(scene));
    const std::vector<bool> cameras = cameras_in(scene);

    std::vector<bool> moves(scene.entities.size());
    for (const Track& track : scene.tracks) {
        if (moves_entity(track.kind) && track.plays() && !is_constant(track)) moves[track.target] = true;
    }
    std::size_t shapes = 0;
    for (EntityId entity = 0; entity < scene.entities.size(); ++entity) {
        const Entity& drawn = scene.entities[entity];
        const bool has_shape = drawn.shape != Shape::joint && drawn.shape != Shape::none;
        shapes += has_shape ? 1 : 0;
        if (!shown[entity]) continue;
        if (drawn.shape == Shape::joint && skeleton && !cameras[entity]) add_joint(shot, entity, moves, figure);
        if (!has_shape) continue;
        Figure::Blob blob{shape_points(drawn.shape), shot.world[entity][3],
                          drawn.color.value_or(palette::nth(shapes - 1))};

        for (Vec3& point : blob.points) point = transform_point(shot.world[entity], point * drawn.size);
        figure.blobs.push_back(std::move(blob));
    }
    return figure;
}

}  // namespace animstep
