// Collision shapes and polygons, and the switches that make them live.
#include <animstep/formats/godot/props.hpp>

namespace animstep::godot {

ColliderShape collider_shape_of(const Variant& value, const ResourceFile& file, const std::string& path,
                                ResourceFiles& resources) {
    using enum ColliderShape::Form;
    if (!is_resource(value)) return {.form = polygon, .points = points_in_array(value, 2)};
    const Section* resource = resources.resource(value, file);
    if (resource == nullptr) return {};

    const std::string type = resource->type();
    const NodeDials dials{resource->properties, track_name_of(path, "shape")};
    const bool is_old = resource->file->godot3 || resource->properties.contains("extents");
    const bool is_solid = !type.ends_with("2D");
    const float unit = !is_solid ? 10 : is_old ? 1 : 0.5F;  // which Godot's default sizes are multiples of
    ColliderShape shape{.size = is_old ? dials("extents", glm::vec4(unit)) : dials("size", glm::vec4(2 * unit)),
                        .radius = dials("radius", glm::vec4(unit)),
                        .height = dials("height", glm::vec4(is_solid ? (is_old && type.starts_with("Capsule") ? 1 : 2)
                                                            : is_old ? 20
                                                                     : 30)),
                        .axis = is_old && is_solid ? 2 : 1,
                        .is_solid = is_solid,
                        .is_by_halves = is_old};
    shape.form = is_among("Rectangle*, Box*", type)   ? box
                 : is_among("Circle*, Sphere*", type) ? ball
                 : type.starts_with("Capsule")        ? capsule
                 : type.starts_with("Cylinder")       ? cylinder
                 : type.starts_with("Convex")         ? polygon
                 : type.starts_with("Segment")        ? line
                                                      : none;
    if (shape.form == polygon)
        shape.points = points_in_array(value_of(resource->properties, "points"), is_solid ? 3 : 2);
    if (shape.form == line) shape.points = {Vec3(dials("a").saved), Vec3(dials("b", {0, 10, 0, 0}).saved)};
    return shape;
}

Collider collider_of(const SceneNode& node, const std::string& path, SceneTree& tree) {
    const NodeDials dials{node.properties, path};
    const std::string property = node.type.starts_with("CollisionPolygon") ? "polygon" : "shape";
    Collider collider{.track = dials.track(property), .live_while = {{dials("disabled"), false}}, .lives_unseen = true};
    if (const auto saved = node.properties.find(property); saved != node.properties.end())
        collider.shape = collider_shape_of(saved->second.value(), *saved->second.file, path, tree.resources());

    const SceneNode& holder = tree.at(parent_of(path));
    if (path.empty() || !holder.type.starts_with("Area")) return collider;
    // A hitbox is often saved with one of the two off for good, and is then switched by the other.
    const NodeDials area{holder.properties, parent_of(path)};
    const std::array switches{area("monitoring", glm::vec4(1)), area("monitorable", glm::vec4(1))};
    for (const Dial& each : switches) collider.live_while.emplace_back(Dial{glm::vec4(1), each.track}, true);
    collider.live_if_any.assign(switches.begin(), switches.end());
    return collider;
}

}  // namespace animstep::godot
