#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/formats/gltf/accessor.hpp>
#include <animstep/formats/gltf/references.hpp>
#include <nlohmann/json.hpp>

namespace animstep {
namespace {

using KeyTest = bool (*)(std::string_view key);

/// Those that refer to no accessor or view, or only where these visitors look.
constexpr std::string_view extensions_with_known_indices =
    "KHR_materials_* *_texture_* KHR_lights_punctual *_meshopt_compression KHR_draco_mesh_compression "
    "KHR_mesh_quantization KHR_animation_pointer KHR_node_visibility EXT_mesh_gpu_instancing";

/// Each number that lies under a key that `wanted` accepts.
void visit_indices(GltfJson& json, KeyTest wanted, const IndexVisitor& visit, std::string_view skipped,
                   bool inside = false) {
    if (inside && json.is_number_unsigned()) visit(json);
    if (json.is_array()) {
        for (GltfJson& item : json) visit_indices(item, wanted, visit, skipped, inside);
    }
    if (!json.is_object()) return;
    for (auto& [key, value] : json.get_ref<GltfJson::object_t&>()) {
        if (key != skipped && key != "extras") visit_indices(value, wanted, visit, skipped, inside || wanted(key));
    }
}

bool knows_every_index(const GltfJson& root) {
    const auto is_known = [](const GltfJson& name) {
        return std::ranges::any_of(split(extensions_with_known_indices, ' '), [&](std::string_view pattern) {
            return matches_pattern(pattern, name.get_ref<const std::string&>());
        });
    };
    return !root.contains("extensionsUsed") || std::ranges::all_of(root["extensionsUsed"], is_known);
}

/// Returns the new index of each entry that moved.
std::map<std::size_t, std::size_t> close_slots(GltfJson& list, std::set<std::size_t> free, const GltfJson& filler,
                                               bool may_move) {
    std::map<std::size_t, std::size_t> moved;
    while (!free.empty()) {
        const std::size_t last = list.size() - 1;
        if (free.erase(last) == 0) {
            if (!may_move) break;
            const std::size_t slot = moved[last] = free.extract(free.begin()).value();
            list[slot] = std::move(list[last]);
        }
        list.erase(last);
    }
    for (const std::size_t slot : free) list[slot] = filler;
    return moved;
}

}  // namespace

void visit_mesh_accessors(GltfJson& root, const IndexVisitor& visit) {
    const KeyTest wanted = [](std::string_view key) {
        return key == "attributes" || key == "indices" || key == "targets" || key == "inverseBindMatrices";
    };
    for (const char* list : {"meshes", "skins", "nodes"}) {
        // Draco's `attributes` number its own streams, not accessors.
        if (root.contains(list)) visit_indices(root[list], wanted, visit, "KHR_draco_mesh_compression");
    }
}

void visit_views(GltfJson& json, const IndexVisitor& visit, std::string_view skipped) {
    visit_indices(
        json, [](std::string_view key) { return key == "bufferView"; }, visit, skipped);
}

std::map<std::size_t, std::size_t> close_free_slots(GltfJson& root, const std::set<std::size_t>& accessors,
                                                    const std::set<std::size_t>& views) {
    const bool may_move = knows_every_index(root);
    std::map<std::size_t, std::size_t> moved;
    const IndexVisitor renumber = [&](GltfJson& index) {
        if (const auto found = moved.find(index.get<std::size_t>()); found != moved.end()) index = found->second;
    };
    moved = close_slots(root["accessors"], accessors, {{"componentType", gltf_float}, {"count", 1}, {"type", "SCALAR"}},
                        may_move);
    if (!moved.empty()) visit_mesh_accessors(root, renumber);
    std::map<std::size_t, std::size_t> moved_accessors = std::move(moved);
    moved = close_slots(root["bufferViews"], views, {{"buffer", 0}, {"byteLength", 1}}, may_move);
    if (!moved.empty()) visit_views(root, renumber, "animations");
    return moved_accessors;
}

}  // namespace animstep
