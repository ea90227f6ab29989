#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/godot/rig_builder.hpp>
#include <glm/gtc/quaternion.hpp>

namespace animstep::godot {
namespace {

/// `prefix` is "" for a node, and "bones/3/" for a bone.
void read_placement(const Properties& properties, const std::string& prefix, Placement& placement) {
    for (const char* name : {"position", "translation", "rect_position", "rotation", "rotation_degrees",
                             "rect_rotation", "quaternion", "scale", "rect_scale"}) {
        const auto value = numbers_of(value_of(properties, prefix + name));
        if (!value) continue;
        if (const auto setter = setter_of(value->type == Numbers::Type::quaternion ? "quaternion" : name, *value))
            placement.set(*setter, value->lanes);
    }
}

}  // namespace

bool is_placeless(const SceneNode& node) {
    return is_among(
               "Node, AnimationPlayer, AnimationTree, AnimationTreePlayer, AudioStreamPlayer, HTTPRequest, Timer, "
               "Tween, "
               "ResourcePreloader, WorldEnvironment, MultiplayerSpawner, MultiplayerSynchronizer",
               node.type) ||
           (node.type.empty() && node.name == "AnimationPlayer");  // an imported model's
}

bool starts_afresh(const SceneNode& node) {
    return is_placeless(node) || node.type == "CanvasLayer" || node.type.ends_with("Viewport") ||
           value_of(node.properties, "top_level").number != 0;
}

Placement placement_of(const SceneNode& node) {
    // Godot's XYZ, XZY, YXZ, YZX, ZXY and ZYX each name last what turns first.
    constexpr std::array<RotationOrder, 6> orders{{{2, 1, 0}, {1, 2, 0}, {2, 0, 1}, {0, 2, 1}, {1, 0, 2}, {0, 1, 2}}};
    Placement placement;
    if (const Variant order = value_of(node.properties, "rotation_order");
        order.is_number() && order.number >= 0 && order.number < 6)
        placement.order = orders[static_cast<std::size_t>(order.number)];
    if (const auto transform = transform_of(value_of(node.properties, "transform"))) placement.set(*transform);
    // A Control saves its corner as offsets.
    for (const auto& [name, lane] :
         {std::pair("offset_left", 0), {"offset_top", 1}, {"margin_left", 0}, {"margin_top", 1}}) {
        if (const auto offset = numbers_of(value_of(node.properties, name))) placement.position[lane] = offset->lanes.x;
    }
    read_placement(node.properties, "", placement);
    return placement;
}

Transform posed(const Transform& rest, const Transform& pose) {
    return {rest.position + rest.rotation * (rest.scale * pose.position), normalised(rest.rotation * pose.rotation),
            rest.scale * pose.scale};
}

EntityId RigBuilder::add(const std::string& key, Entity entity, const Placement& placement) {
    if (entities_.size() >= limits::entities) fail("there are more nodes than the limit of {}", limits::entities);
    entity.rest = placement.transform();
    entities_.push_back(std::move(entity));
    placements_.push_back(placement);
    return by_path_[key] = static_cast<EntityId>(entities_.size() - 1);
}

EntityId RigBuilder::node(const std::string& path) {
    if (const auto found = by_path_.find(path); found != by_path_.end()) return found->second;
    if (std::ranges::count(path, '/') > 256) fail("the node path {} has more than 256 parts", quote(path));
    const SceneNode& source = tree_->at(path);
    const bool is_top = path.empty() || leaves_scene(path) || tops_.contains(path);
    Entity entity{.name = source.name, .parent = is_top ? no_entity : node(parent_of(path))};
    Placement placement = placement_of(source);
    if (starts_afresh(source)) entity.parent = no_entity;
    if (source.type == "Polygon2D") entity.shape = Shape::none;  // its origin may be anywhere
    if (source.type.starts_with("BoneAttachment") && is_top) placement = {};
    if (source.type.starts_with("BoneAttachment") && !is_top) {
        const std::string name = value_of(source.properties, "bone_name").name();
        const auto held = by_path_.find(parent_of(path) + ":" + name);
        if (held != by_path_.end() || tree_->at(parent_of(path)).unread != nullptr) {
            entity.parent = bone(parent_of(path), name);
            placement = {};  // what is saved is a copy of the bone's pose
        }
    }
    const Variant visible = value_of(source.properties, "visible");
    entity.visible = visible.type != Variant::Type::boolean || visible.number != 0;
    is_3d_ = is_3d_ || source.type.ends_with("3D") || source.type == "Spatial" ||
             value_of(source.properties, "transform").items.size() == 12;
    const EntityId id = add(path, std::move(entity), placement);
    for (const auto& [name, property] : source.properties) {
        if (is_among("skew, pivot_offset, rect_pivot_offset, anchor_*", name) ||
            (name == "transform" && is_sheared(property.value())))
            unapplied_.emplace_back(id, name, spell(property.value(), *property.file));
    }
    add_bones(path, id);
    return id;
}

void RigBuilder::add_bones(const std::string& path, EntityId skeleton) {
    const Properties& properties = tree_->at(path).properties;
    std::vector<double> parents;
    for (;;) {
        const std::string prefix = fmt::format("bones/{}/", parents.size());
        if (!properties.contains(prefix + "name")) break;
        const std::string name = value_of(properties, prefix + "name").name();
        const Transform rest = transform_of(value_of(properties, prefix + "rest")).value_or(Transform{});
        Placement placement;
        placement.set(posed(rest, transform_of(value_of(properties, prefix + "pose")).value_or(Transform{})));
        read_placement(properties, prefix, placement);
        bone_rests_[add(fmt::format("{}:{}", path, name), {.name = name, .parent = skeleton}, placement)] = rest;
        const Variant parent = value_of(properties, prefix + "parent");
        parents.push_back(parent.is_number() ? parent.number : -1);
        is_3d_ = true;
    }
    for (std::size_t bone = 0; bone < parents.size(); ++bone) {
        if (parents[bone] >= 0 && parents[bone] < static_cast<double>(parents.size()))
            entities_[skeleton + 1 + bone].parent = skeleton + 1 + static_cast<EntityId>(parents[bone]);
    }
}

EntityId RigBuilder::bone(const std::string& skeleton, const std::string& name) {
    const EntityId parent = node(skeleton);
    const auto found = by_path_.find(skeleton + ":" + name);
    return found != by_path_.end() ? found->second : add(skeleton + ":" + name, {.name = name, .parent = parent}, {});
}

Transform RigBuilder::bone_rest(EntityId entity) const {
    const auto found = bone_rests_.find(entity);
    return found == bone_rests_.end() ? Transform{} : found->second;
}

void RigBuilder::add_data(const std::vector<Entity>& named, DataBuilder& data) const {
    for (const auto& [entity, name, value] : unapplied_) data.add({named[entity].id, "property " + name}, {value});
}

std::vector<Entity> RigBuilder::entities() const {
    std::vector<Entity> named = entities_;
    assign_ids(named);
    return named;
}

}  // namespace animstep::godot
