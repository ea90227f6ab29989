// Writes meshes that came from another format as glTF.
#include <algorithm>
#include <animstep/formats/gltf/accessor.hpp>
#include <animstep/formats/gltf/draft.hpp>
#include <animstep/formats/gltf/material_writer.hpp>
#include <animstep/formats/gltf/primitives.hpp>
#include <animstep/formats/gltf/writer.hpp>
#include <animstep/io/encoding.hpp>
#include <animstep/measure/points.hpp>
#include <animstep/sequence/deform.hpp>
#include <glm/matrix.hpp>
#include <nlohmann/json.hpp>

namespace animstep {
namespace {

constexpr int vertex_buffer = 34962;
constexpr int index_buffer = 34963;
constexpr int unsigned_short = 5123;
constexpr int unsigned_int = 5125;

/// A skin as glTF allows it, with each joint once.
struct GltfSkin {
    std::vector<EntityId> joints;
    std::vector<float> inverse_binds;
    std::vector<std::uint16_t> slots;  // for each joint of the original
};

/// For vertices that `placement` has been applied to.
GltfSkin to_gltf_skin(const Skin& skin, const glm::dmat4& placement) {
    if (skin.joints.size() > 0xFFFF) fail("a skin has more joints than glTF's limit of 65535");
    const glm::dmat4 undone = glm::inverse(placement);
    GltfSkin result;
    std::map<EntityId, std::uint16_t> slot_of;
    for (std::size_t i = 0; i < skin.joints.size(); ++i) {
        const auto [slot, added] = slot_of.emplace(skin.joints[i], result.joints.size());
        result.slots.push_back(slot->second);
        if (!added) continue;
        result.joints.push_back(skin.joints[i]);
        const glm::mat4 bind(glm::dmat4(glm::dmat4x3(skin.inverse_binds[i])) * undone);
        for (int column = 0; column < 4; ++column)
            result.inverse_binds.insert(result.inverse_binds.end(),
                                        {bind[column].x, bind[column].y, bind[column].z, column == 3 ? 1.0F : 0.0F});
    }
    return result;
}

/// Each joint once and the strongest first, since many players read only four, with weights that add up to 1.
std::vector<Influence> tidied(std::span<const Influence> influences, const GltfSkin& skin) {
    std::vector<Influence> tidy;
    double total = 0;
    for (const auto& [joint, weight] : influences) {
        if (weight <= 0) continue;
        const auto same = std::ranges::find(tidy, skin.slots[joint], &Influence::joint);
        (same != tidy.end() ? *same : tidy.emplace_back(Influence{skin.slots[joint]})).weight += weight;
        total += weight;
    }
    std::ranges::stable_sort(tidy, std::greater<>(), &Influence::weight);
    for (Influence& each : tidy) each.weight = static_cast<float>(each.weight / total);
    return tidy;
}

class MeshWriter {
public:
    MeshWriter(const Sequence& clip, Diagnostics& warnings)
        : clip_(&clip), draft_(nullptr, warnings), materials_(draft_, clip.file, warnings) {}

    std::string write() {
        GltfJson& root = draft_.root();
        root["nodes"] = GltfJson::array();
        for (const Entity& entity : clip_->entities)
            root["nodes"].push_back(entity.name.empty() ? GltfJson::object()
                                                        : GltfJson{{"name", valid_utf8(entity.name)}});
        for (std::size_t index = 0; index < clip_->entities.size(); ++index) {
            const EntityId parent = clip_->entities[index].parent;
            (parent == no_entity ? root["scenes"][0]["nodes"] : root["nodes"][parent]["children"]).push_back(index);
        }
        if (root.contains("scenes")) root["scene"] = 0;
        if (clip_->geometry) {
            for (const MeshInstance& instance : clip_->geometry->instances) put_instance(*clip_->geometry, instance);
        }
        return draft_.finish(true);
    }

private:
    template <class T>
    std::size_t add_data(const std::vector<T>& numbers, int component_type, const char* type, std::size_t count,
                         int target) {
        const std::size_t view =
            draft_.add_view({reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(T)});
        if (target != 0) draft_.root()["bufferViews"][view]["target"] = target;
        return draft_.add_accessor(
            {{"bufferView", view}, {"componentType", component_type}, {"count", count}, {"type", type}});
    }

    /// `w` is 1 for positions, and 0 for offsets, which may be empty.
    std::size_t add_points(std::span<const Vec3> points, std::span<const std::uint32_t> vertices,
                           const glm::dmat4& placement, double w) {
        std::vector<float> lanes;
        Bounds box;
        for (const std::uint32_t vertex : vertices) {
            const Vec3 placed = points.empty() ? Vec3(0) : Vec3(placement * glm::dvec4(points[vertex], w));
            lanes.insert(lanes.end(), {placed.x, placed.y, placed.z});
            box.add(placed);
        }
        const auto& [low, high] = box;
        const std::size_t index = add_data(lanes, gltf_float, "VEC3", vertices.size(), vertex_buffer);
        draft_.root()["accessors"][index].update({{"min", {low.x, low.y, low.z}}, {"max", {high.x, high.y, high.z}}});
        return index;
    }

    void put_influences(const Surface& surface, std::span<const std::uint32_t> sources, const GltfSkin& skin,
                        GltfJson& attributes) {
        const std::size_t vertices = sources.size();
        const std::size_t sets = (surface.influences_each + 3) / 4;
        std::vector joints(sets, std::vector<std::uint16_t>(4 * vertices));
        std::vector weights(sets, std::vector<float>(4 * vertices));
        for (std::size_t vertex = 0; vertex < vertices; ++vertex) {
            const std::vector<Influence> pulls =
                tidied(std::span(surface.influences)
                           .subspan(sources[vertex] * surface.influences_each, surface.influences_each),
                       skin);
            for (std::size_t i = 0; i < pulls.size() && pulls[i].weight > 0; ++i) {
                joints[i / 4][4 * vertex + i % 4] = static_cast<std::uint16_t>(pulls[i].joint);
                weights[i / 4][4 * vertex + i % 4] = pulls[i].weight;
            }
        }
        for (std::size_t set = 0; set < sets; ++set) {
            attributes[fmt::format("JOINTS_{}", set)] =
                add_data(joints[set], unsigned_short, "VEC4", vertices, vertex_buffer);
            attributes[fmt::format("WEIGHTS_{}", set)] =
                add_data(weights[set], gltf_float, "VEC4", vertices, vertex_buffer);
        }
    }

    void put_look(const GltfPrimitive& part, const glm::dmat4& placement, GltfJson& primitive) {
        GltfJson& attributes = primitive["attributes"];
        const std::size_t count = part.vertices.size();
        if (!part.normals.empty()) {
            const glm::dmat3 axes(placement);
            const glm::dmat3 turn = glm::determinant(axes) == 0 ? glm::dmat3(1) : glm::transpose(glm::inverse(axes));
            std::vector<Vec3> normals;
            for (const Vec3& normal : part.normals) normals.emplace_back(glm::normalize(turn * glm::dvec3(normal)));
            attributes["NORMAL"] = add_data(normals, gltf_float, "VEC3", count, vertex_buffer);
        }
        if (!part.uvs.empty()) attributes["TEXCOORD_0"] = add_data(part.uvs, gltf_float, "VEC2", count, vertex_buffer);
        if (std::ranges::any_of(part.colors, [](const LinearColor& color) { return color != LinearColor(1); }))
            attributes["COLOR_0"] = add_data(part.colors, gltf_float, "VEC4", count, vertex_buffer);
        if (part.material != nullptr) primitive["material"] = materials_.add(*part.material, !part.uvs.empty());
    }

    GltfJson make_primitive(const Surface& surface, GltfPrimitive& part, const glm::dmat4& placement,
                            const GltfSkin* skin) {
        GltfJson primitive{{"attributes", {{"POSITION", add_points(surface.positions, part.vertices, placement, 1)}}}};
        if (skin != nullptr) put_influences(surface, part.vertices, *skin, primitive["attributes"]);
        put_look(part, placement, primitive);
        std::vector<std::uint32_t>& corners = part.corners;
        for (std::size_t at = 0; glm::determinant(placement) < 0 && at < corners.size(); at += 3)
            std::swap(corners[at + 1], corners[at + 2]);
        if (corners.empty()) {
            primitive["mode"] = 0;  // points
        } else if (part.vertices.size() < 0xFFFF) {
            primitive["indices"] = add_data(std::vector<std::uint16_t>(corners.begin(), corners.end()), unsigned_short,
                                            "SCALAR", corners.size(), index_buffer);
        } else {
            primitive["indices"] = add_data(corners, unsigned_int, "SCALAR", corners.size(), index_buffer);
        }
        for (const std::vector<Vec3>& offsets : surface.morphs)
            primitive["targets"].push_back({{"POSITION", add_points(offsets, part.vertices, placement, 0)}});
        return primitive;
    }

    /// glTF can't place a mesh within its node, so the placement goes into the vertices.
    void put_instance(const Geometry& geometry, const MeshInstance& instance) {
        const std::vector<Surface>& surfaces = geometry.meshes[instance.mesh];
        if (surfaces.empty() || surfaces[0].positions.empty()) return;
        glm::dmat4 placement = glm::dmat4(glm::dmat4x3(instance.placement));
        std::optional<GltfSkin> skin;
        GltfJson node;
        if (instance.skin && is_skinned(geometry, instance, surfaces[0])) {
            if (glm::determinant(placement) == 0) placement = glm::dmat4(1);
            skin = to_gltf_skin(geometry.skins[*instance.skin], placement);
            const std::size_t binds = add_data(skin->inverse_binds, gltf_float, "MAT4", skin->joints.size(), 0);
            node["skin"] = draft_.root()["skins"].size();
            draft_.root()["skins"].push_back({{"joints", skin->joints}, {"inverseBindMatrices", binds}});
        }
        auto& [written_with, index] = written_[instance.mesh];
        if (skin || written_with != placement) {
            GltfJson mesh;
            for (const Surface& surface : surfaces) {
                for (GltfPrimitive& part : split_into_primitives(surface))
                    mesh["primitives"].push_back(make_primitive(surface, part, placement, skin ? &*skin : nullptr));
            }
            if (surfaces[0].morph_names && !surfaces[0].morphs.empty())
                mesh["extras"]["targetNames"] = surfaces[0].morph_names.value_or(std::vector<std::string>{});
            written_with = skin ? std::nullopt : std::optional(placement);
            index = draft_.root()["meshes"].size();
            draft_.root()["meshes"].push_back(std::move(mesh));
        }
        node["mesh"] = index;
        const std::vector<float>& weights = clip_->entities[instance.entity].weights;
        if (!weights.empty() && weights.size() == surfaces[0].morphs.size()) node["weights"] = weights;
        draft_.root()["nodes"][instance.entity].update(node);
    }

    const Sequence* clip_;
    GltfDraft draft_;
    MaterialWriter materials_;
    std::map<std::size_t, std::pair<std::optional<glm::dmat4>, std::size_t>> written_;  // the last copy of each mesh
};

}  // namespace

std::string write_gltf_meshes(const Sequence& clip, Diagnostics& warnings) {
    return MeshWriter(clip, warnings).write();
}

}  // namespace animstep
