#include <algorithm>
#include <animstep/base/quantity.hpp>
#include <animstep/base/trig.hpp>
#include <animstep/formats/gltf/nodes.hpp>
#include <cmath>
#include <glm/geometric.hpp>

namespace animstep {
namespace {

Vec3 read_vec3(const Node& node) {
    const std::vector<float> v = node.numbers(3, 3);
    return {v[0], v[1], v[2]};
}

Transform read_matrix(const Node& node) {
    const Affine matrix = affine_from(node.numbers(16, 16).data());
    for (int axis = 0; axis < 3; ++axis) {
        const glm::dvec3 a(matrix[axis]);
        const glm::dvec3 b(matrix[(axis + 1) % 3]);
        if (std::abs(glm::dot(a, b)) > 0.01 * glm::length(a) * glm::length(b)) {
            node.fail(
                "the matrix shears, which glTF forbids and poses can't hold; apply the transform in the exporter");
        }
    }
    return decompose(matrix);
}

Transform read_rest(const Node& node) {
    if (const auto matrix = node.find("matrix")) return read_matrix(*matrix);
    Transform rest;
    if (const auto value = node.find("translation")) rest.position = read_vec3(*value);
    if (const auto value = node.find("scale")) rest.scale = read_vec3(*value);
    if (const auto value = node.find("rotation")) {
        const Quat rotation = quat_from(value->numbers(4, 4).data());
        if (squared_length(rotation) < 1e-12)
            value->fail("this is a zero quaternion; no rotation is written [0, 0, 0, 1]");
        rest.rotation = normalised(rotation);
    }
    return rest;
}

std::vector<float> read_weights(GltfFile& file, const Node& node) {
    const auto reference = node.find("mesh");
    if (!reference) return {};
    const Node mesh = file.item(*reference, "meshes");
    const std::vector<Node> primitives = mesh.items("primitives");
    const std::size_t targets = primitives.empty() ? 0 : primitives[0].items("targets").size();
    if (targets > limits::morph_targets)
        mesh.fail("there are more morph targets than the limit of {}", limits::morph_targets);
    const auto given = node.find("weights") ? node.find("weights") : mesh.find("weights");
    std::vector<float> weights = given ? given->numbers(0, limits::morph_targets) : std::vector<float>{};
    weights.resize(targets);
    return weights;
}

void read_camera(const Node& camera, Entity& entity) {
    const auto perspective = camera.find("perspective");
    const auto lens = perspective ? perspective : camera.find("orthographic");
    const double degrees = perspective ? perspective->at("yfov").number() * (180 / portable::pi) : 0;
    if (degrees > 0.001 && degrees < 179.9) entity.fov = static_cast<float>(degrees);
    for (const char* name : {"aspectRatio", "xmag", "ymag", "znear", "zfar"}) {
        const auto number = lens ? try_number(lens->peek_text(name)) : std::nullopt;
        if (number) entity.lens[name] = static_cast<float>(std::clamp(*number, -limits::magnitude, limits::magnitude));
    }
}

/// In a skinned file the skeleton is the skins' joints; the other nodes are scaffolding.
void choose_shapes(GltfFile& file, std::vector<Entity>& entities) {
    if (file.list("skins").empty()) return;
    for (Entity& entity : entities) entity.shape = Shape::none;
    for (const Node& skin : file.list("skins")) {
        for (const Node& joint : skin.items("joints")) entities[file.index(joint, "nodes")].shape = Shape::joint;
    }
}

}  // namespace

std::vector<Entity> read_gltf_nodes(GltfFile& file) {
    const std::vector<Node>& nodes = file.list("nodes");
    if (nodes.size() > limits::entities)
        file.root().at("nodes").fail("there are more nodes than the limit of {}", limits::entities);
    std::vector<Entity> entities(nodes.size());
    for (EntityId index = 0; index < nodes.size(); ++index) {
        const Node& node = nodes[index];
        Entity& entity = entities[index];
        if (const auto name = node.find("name"); name && !name->is_null()) entity.name = name->string();
        entity.rest = read_rest(node);
        entity.weights = read_weights(file, node);
        if (const auto visibility = extension(node, "KHR_node_visibility"); visibility && visibility->find("visible")) {
            entity.visible = visibility->at("visible").boolean();
        }
        if (const auto camera = node.find("camera")) read_camera(file.item(*camera, "cameras"), entity);
        for (const Node& child : node.items("children")) {
            EntityId& parent = entities[file.index(child, "nodes")].parent;
            if (parent != no_entity)
                child.fail("node {} is already a child of node {}; a node has one parent", child.text(), parent);
            parent = index;
        }
    }
    for (const EntityId root : roots_outside_scene(file, entities)) entities[root].visible = false;
    choose_shapes(file, entities);
    assign_ids(entities);
    return entities;
}

std::vector<EntityId> roots_outside_scene(GltfFile& file, const std::vector<Entity>& entities) {
    if (file.list("scenes").empty()) return {};
    const auto chosen = file.root().find("scene");
    std::vector<bool> inside(entities.size());
    for (const Node& node : (chosen ? file.item(*chosen, "scenes") : file.list("scenes")[0]).items("nodes")) {
        // Some exporters list a node that has a parent, and players show it.
        auto entity = static_cast<EntityId>(file.index(node, "nodes"));
        for (; entity != no_entity && !inside[entity]; entity = entities[entity].parent) inside[entity] = true;
    }
    std::vector<EntityId> roots;
    for (EntityId entity = 0; entity < entities.size(); ++entity) {
        if (entities[entity].parent == no_entity && !inside[entity]) roots.push_back(entity);
    }
    return roots;
}

std::vector<Entity> slice_entities(const std::vector<Entity>& all, std::size_t first, std::size_t count) {
    const std::span<const Entity> part = std::span(all).subspan(first, count);
    std::vector<Entity> entities(part.begin(), part.end());
    for (Entity& entity : entities) {
        entity.id.clear();
        const bool inside = entity.parent >= first && entity.parent < first + count;
        entity.parent = inside ? entity.parent - static_cast<EntityId>(first) : no_entity;
    }
    assign_ids(entities);
    return entities;
}

}  // namespace animstep
