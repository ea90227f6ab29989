#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/data_builder.hpp>
#include <animstep/formats/gltf/accessor.hpp>
#include <animstep/formats/gltf/data.hpp>
#include <animstep/formats/gltf/target.hpp>
#include <cmath>
#include <set>

namespace animstep {
namespace {

// What has no effect on motion, or is read elsewhere. So it is with `asset`, materials, textures, images and samplers.
constexpr std::string_view still_extensions =
    "*_materials_*, *_texture_*, *_lights_*, *_meshopt_compression, KHR_draco_mesh_compression, KHR_mesh_quantization, "
    "KHR_animation_pointer, KHR_node_visibility, KHR_node_selectability, KHR_node_hoverability, "
    "KHR_gaussian_splatting*, KHR_xmp*, KHR_techniques_webgl, KHR_blend, EXT_mesh_*, EXT_instance_features, "
    "EXT_structural_metadata, MSFT_packing_*, MSFT_lod, CESIUM_primitive_outline, FB_geometry_metadata, "
    "GODOT_single_root, GRIFFEL_bim_data, AGI_stk_metadata, MPEG_viewport_recommended";
constexpr std::string_view still_vrm_fields =
    "specVersion, exporterVersion, meta, materialProperties, meshAnnotations, comment";
constexpr std::string_view still_extras =
    "animstep*, targetNames, name, uuid, generator, timestamp, _RNA_UI, cycles*, glTF2ExportSettings";

/// These are data, and leave the poses of the file's own nodes as they are.
constexpr std::string_view passive_extensions =
    "KHR_audio*, MSFT_audio_emitter, MPEG_media, MPEG_audio_spatial, VRM, VRMC_vrm, VRMC_vrm_animation";

/// These are data, and move nodes while a clip plays, in the players that have them.
constexpr std::string_view moving_extensions =
    "KHR_interactivity, KHR_physics_rigid_bodies, OMI_physics_body, AGI_articulations, VRMC_springBone*, "
    "VRMC_node_constraint, EXT_property_animation, MPEG_accessor_timed, MPEG_animation_timing, MPEG_scene_dynamic";

/// The words that people have for the start of a path.
constexpr std::array<Named<std::string_view>, 9> familiar_paths{{
    {"extension VRM/humanoid/humanBones/", "humanoid bone "},
    {"extension VRMC_vrm/humanoid/humanBones/", "humanoid bone "},
    {"extension VRMC_vrm_animation/humanoid/humanBones/", "humanoid bone "},
    {"extension VRM/blendShapeMaster/blendShapeGroups/", "expression "},
    {"extension VRMC_vrm/expressions/", "expression "},
    {"extension VRMC_vrm_animation/expressions/", "expression "},
    {"extension VRM/secondaryAnimation/boneGroups/", "spring bone group "},
    {"extension VRMC_springBone/springs/", "spring "},
    {"extension VRMC_node_constraint/constraint/", "constraint "},
}};

/// The poses don't need the lists that only data is read from, so one that is malformed stops nothing.
std::vector<Node> items_of(const Node& object, std::string_view key) {
    const auto list = object.peek(key);
    return list && list->is_list() ? list->items() : std::vector<Node>{};
}

class GltfDataReader {
public:
    GltfDataReader(GltfFile& file, const Rig& nodes) : file_(&file), nodes_(&nodes) {}

    DataBuilder fields;
    DataBuilder extras;

    /// `label` starts each path, and `known` has the fields that are read elsewhere or have no effect.
    void add_object(const Node& object, const std::string& entity, const std::string& label, std::string_view known,
                    DataBuilder* extras_into) {
        if (!object.is_map()) return;
        for (const auto& [key, value] : object.members()) {
            const bool are_extras = key.text() == "extras";
            if (is_among(known, key.text()) || (are_extras && extras_into == nullptr)) continue;
            if (!value.is_map() || (!are_extras && key.text() != "extensions")) {
                add_tree(value, {entity, label + "field " + key.string()}, {}, are_extras ? *extras_into : fields);
                continue;
            }
            for (const auto& [name, tree] : value.members()) {
                if (is_among(are_extras ? still_extras : still_extensions, name.text())) continue;
                const DataKey at{entity, label + (are_extras ? "extra " : "extension ") + name.string()};
                if (!are_extras && tree.is_map() && tree.members().empty()) fields.add(at, {"present"});
                add_tree(tree, at, {.extension = are_extras ? "" : name.text()}, are_extras ? *extras_into : fields);
            }
        }
    }

    void add_file() {
        add_object(file_->root(), "", "",
                   "asset, scene, scenes, nodes, meshes, skins, cameras, animations, accessors, bufferViews, buffers, "
                   "materials, textures, images, samplers, extensionsUsed, extensionsRequired",
                   &extras);
        for (const Node& scene : file_->list("scenes")) add_object(scene, "", "scene's ", "name, nodes", &extras);
        for (EntityId node = 0; node < nodes_->size(); ++node) {
            add_object(file_->list("nodes")[node], (*nodes_)[node].id, "",
                       "name, children, matrix, translation, rotation, scale, weights, mesh, skin, camera", &extras);
        }
        for (const auto& [mesh, holder] : holders("mesh", "meshes")) {
            const Node object = file_->list("meshes")[mesh];
            add_object(object, holder, "mesh's ", "name, primitives, weights", &extras);
            for (const Node& primitive : items_of(object, "primitives"))
                add_object(primitive, holder, "primitive's ", "attributes, indices, material, mode, targets", &extras);
        }
        for (const auto& [skin, holder] : holders("skin", "skins"))
            add_object(file_->list("skins")[skin], holder, "skin's ", "name, joints, inverseBindMatrices, skeleton",
                       &extras);
        for (const auto& [camera, holder] : holders("camera", "cameras"))
            add_object(file_->list("cameras")[camera], holder, "camera's ", "name, type, perspective, orthographic",
                       &extras);
        for (const char* list : {"accessors", "bufferViews", "buffers"}) {
            for (const Node& object : items_of(file_->root(), list)) {
                if (!object.peek("extensions")) continue;
                add_object(
                    object, "", "buffer's ",
                    "name, uri, buffer*, byte*, target, componentType, normalized, count, type, min, max, sparse",
                    nullptr);
            }
        }
    }

    void add_animation(const Node& animation) {
        add_object(animation, "", "animation's ", "name, channels, samplers", &fields);
        const std::vector<Node> samplers = animation.items("samplers");
        std::map<std::size_t, std::string> materials;
        for (const Node& channel : animation.items("channels")) {
            const Node sampler = sampler_of(samplers, channel);
            const auto target = read_target(*file_, animation, channel);
            const bool is_bare =
                target && target->node && channel.at("target").find("node") &&
                channel.members().size() + channel.at("target").members().size() + sampler.members().size() ==
                    (sampler.find("interpolation") ? 7 : 6);
            if (is_bare) continue;
            const std::string entity = target && target->node ? (*nodes_)[*target->node].id : "";
            const std::string name = !target        ? unread_target_name(*file_, channel)
                                     : target->node ? std::string(to_string(target->kind))
                                                    : target->name;
            const std::string label = "channel " + name + "/";
            add_object(channel, entity, label, "sampler, target", &fields);
            add_object(channel.at("target"), entity, label, "node, path", &fields);
            add_object(sampler, entity, label, "input, output, interpolation", &fields);
            const auto pointing = extension(channel.at("target"), "KHR_animation_pointer");
            if (pointing && pointing->at("pointer").text().starts_with("/materials/")) {
                if (const auto index = try_integer(split(pointing->at("pointer").text(), '/')[2]))
                    materials[*index] = split(name, '/')[2];
            }
            if (target) continue;
            const auto curve = sampler.find("interpolation");
            fields.add({"", label + "interpolation"}, {curve ? curve->string() : "LINEAR"});
            fields.add({"", label + "times"}, referred_to("accessor", sampler.at("input"), {}));
            fields.add({"", label + "values"}, referred_to("accessor", sampler.at("output"), {}));
        }
        add_wearers(materials);
    }

private:
    /// What says how a value is to be read.
    struct Place {
        std::string_view extension;  // "" in extras, where a number is only a number
        std::string_view key;        // the last one on the way
        std::optional<Node> object;  // that has the key
    };

    /// Optimisers move a mesh to a child with no name, so the parent of such a node stands for it.
    [[nodiscard]] const std::string& holder_id(EntityId node) const {
        const Entity& own = (*nodes_)[node];
        return own.name.empty() && own.parent != no_entity ? (*nodes_)[own.parent].id : own.id;
    }

    /// For each mesh, skin or camera in use, the least id of a node that has it.
    const std::map<std::size_t, std::string>& holders(const char* key, const char* list) {
        const auto [entry, added] = holders_.try_emplace(key);
        for (EntityId node = 0; added && node < nodes_->size(); ++node) {
            const auto index = index_in(list, file_->list("nodes")[node].find(key));
            if (!index) continue;
            const std::string& id = holder_id(node);
            std::string& least = entry->second.try_emplace(*index, id).first->second;
            least = std::min(least, id);
        }
        return entry->second;
    }

    std::optional<std::size_t> index_in(const char* list, const std::optional<Node>& reference) {
        const auto index = reference && reference->is_scalar() ? try_integer(reference->text()) : std::nullopt;
        return index && *index >= 0 && *index < std::ssize(file_->list(list)) ? std::optional<std::size_t>(*index)
                                                                              : std::nullopt;
    }

    /// The name of the morph target that a VRM's expression binds.
    std::optional<Node> target_name(const Node& bind, const Node& index) {
        const auto node = index_in("nodes", bind.find("node"));
        const auto mesh = index_in("meshes", (node ? file_->list("nodes")[*node] : bind).find("mesh"));
        const auto own = mesh ? file_->list("meshes")[*mesh].peek("extras") : std::nullopt;
        const std::vector<Node> names = own ? items_of(*own, "targetNames") : std::vector<Node>{};
        file_->spend(bind, names.size());
        const std::int64_t at = try_integer(index.text()).value_or(-1);
        return at >= 0 && at < std::ssize(names) && names[at].is_scalar() ? std::optional(names[at]) : std::nullopt;
    }

    /// What an index, a pointer or a URI leads to, so that the file may be put in another order. Any other value is
    /// itself.
    DataValue referred_to(std::string_view key, const Node& value, const Place& place) {
        const bool in_vrm = place.extension.starts_with("VRM");
        try {
            if (is_among("node, node?, node_?, *Node, *Nodes", key) ||
                (in_vrm && is_among("bones, *Bone, center, source", key))) {
                if (const auto node = index_in("nodes", value)) return {(*nodes_)[*node].id, true};
            } else if (value.text().starts_with("/nodes/")) {
                file_->spend(value, nodes_->size());
                return {pointer_with_names(file_->root(), value.text())};
            } else if (key == "mesh") {
                const auto mesh = index_in("meshes", value);
                if (mesh && holders("mesh", "meshes").contains(*mesh))
                    return {holders("mesh", "meshes").at(*mesh), true};
            } else if (key == "material") {
                if (const auto name = file_->item(value, "materials").peek("name")) return {name->string()};
            } else if (key == "index" && in_vrm && place.object) {
                return {target_name(*place.object, value).value_or(value).string()};
            } else if (key == "accessor") {
                const std::vector<float> floats =
                    read_floats(*file_, value, component_count(file_->item(value, "accessors")));
                return {numbers_text(std::vector<double>(floats.begin(), floats.end()))};
            } else if (key == "bufferView" || key == "uri") {
                const std::string bytes = key == "uri" ? file_->fetch(value) : std::string(file_->view_bytes(value));
                file_->spend(value, bytes.size() / sizeof(float));
                return {fingerprint(bytes)};
            }
        } catch (const Error&) {
            file_->spend(value, 0);  // only the limit stops the reading, since poses don't need what this leads to
        }
        return {value.string()};
    }

    /// VRM 0 lists what VRM 1 has by name.
    static std::string step_to(const Node& item, std::size_t index, const Place& place) {
        const auto name = item.peek(place.key == "humanBones" ? "bone" : "name");
        const bool named = place.extension == "VRM" && is_among("humanBones, blendShapeGroups", place.key);
        return named && name && name->is_scalar() ? name->string() : std::to_string(index);
    }

    void add_tree(const Node& tree, DataKey key, const Place& place, DataBuilder& into) {
        if (key.path.size() > 300) key.path = fingerprint(key.path);
        if (const auto bone = place.key == "node" && contains(key.path, "/humanoid/humanBones/")
                                  ? index_in("nodes", tree)
                                  : std::nullopt)
            add_rest((*nodes_)[*bone], key.path.ends_with("/hips/node"));
        if (tree.is_scalar())
            return add_leaf(std::move(key),
                            place.extension.empty() ? DataValue{tree.string()} : referred_to(place.key, tree, place),
                            into);
        if (tree.is_map()) {
            for (const auto& [name, value] : tree.members()) {
                const bool names_item = place.key == "humanBones" && name.text() == "bone";
                if (place.extension.starts_with("VRM") && (names_item || is_among(still_vrm_fields, name.text())))
                    continue;
                add_tree(value, {key.entity, key.path + "/" + name.string()}, {place.extension, name.text(), tree},
                         into);
            }
            return;
        }
        const std::vector<Node> items = tree.items();
        const auto is_number = [](const Node& item) {
            return item.is_scalar() && std::abs(try_number(item.text()).value_or(exact_wholes)) < exact_wholes;
        };
        if (!items.empty() && !is_among("nodes, *Nodes, bones", place.key) && std::ranges::all_of(items, is_number)) {
            std::vector<double> numbers(items.size());
            std::ranges::transform(items, numbers.begin(),
                                   [](const Node& item) { return try_number(item.text()).value_or(0); });
            return add_leaf(std::move(key), {numbers_text(numbers)}, into);
        }
        for (std::size_t i = 0; i < items.size(); ++i)
            add_tree(items[i], {key.entity, key.path + "/" + step_to(items[i], i, place)}, place, into);
    }

    /// Retargeting starts from each bone's rest rotation and scales by the hips' height, whatever a clip keys.
    void add_rest(const Entity& bone, bool is_hips) {
        const Quat& turn = bone.rest.rotation;
        if (degrees_between(turn, Transform{}.rotation) > 0.001) {
            // Of the two quaternions for a turn, the one whose last clear lane is positive.
            double sign = 1;
            for (const float lane : lanes_of(turn)) sign = std::abs(lane) > 0.001F ? std::copysign(1.0, lane) : sign;
            fields.add({bone.id, "rest rotation"},
                       {numbers_text(std::array{sign * turn.x, sign * turn.y, sign * turn.z, sign * turn.w})});
        }
        const glm::dvec3 place(bone.rest.position);
        if (is_hips) fields.add({bone.id, "rest position"}, {numbers_text(std::array{place.x, place.y, place.z})});
    }

    /// A channel that animates a material shows only on the meshes that have it.
    void add_wearers(const std::map<std::size_t, std::string>& animated) {
        for (EntityId node = 0; !animated.empty() && node < nodes_->size(); ++node) {
            const auto mesh = index_in("meshes", file_->list("nodes")[node].find("mesh"));
            if (!mesh) continue;
            std::set<std::string> worn;
            for (const Node& primitive : items_of(file_->list("meshes")[*mesh], "primitives")) {
                file_->spend(primitive, 10);
                const auto material = index_in("materials", primitive.peek("material"));
                if (material && animated.contains(*material)) worn.insert(animated.at(*material));
            }
            for (const std::string& name : worn) fields.add({holder_id(node), "animated material " + name}, {"in use"});
        }
    }

    static void add_leaf(DataKey key, DataValue value, DataBuilder& into) {
        for (const auto& [start, words] : familiar_paths) {
            if (key.path.starts_with(start)) key.path.replace(0, start.size(), words);
        }
        if (matches_pattern("humanoid bone */node", key.path)) key.path.erase(key.path.rfind('/'));
        into.add(std::move(key), std::move(value));
    }

    GltfFile* file_;
    const Rig* nodes_;
    std::map<std::string, std::map<std::size_t, std::string>> holders_;
};

}  // namespace

std::vector<std::string> vet_extensions(const Node& root) {
    if (const auto least = root.at("asset").find("minVersion"); least && least->as(parse_number) > 2)
        least->fail("the file needs glTF {}, and animstep reads 2.0; export as glTF 2.0", printable(least->text()));
    for (const Node& name : root.items("extensionsRequired")) {
        if (!is_among(still_extensions, name.text()) && !is_among(passive_extensions, name.text()))
            name.fail(
                "the file requires the extension {}, which may change poses and is not supported; export without it",
                quote(name.text()));
    }
    std::vector<std::string> not_checked;
    for (const Node& name : root.items("extensionsUsed")) {
        if (is_among(moving_extensions, name.text()))
            not_checked.push_back(fmt::format("the motion that the extension {} adds; bake it to keys in the exporter",
                                              printable(name.text())));
    }
    return not_checked;
}

Data read_gltf_data(GltfFile& file, const Rig& nodes) {
    GltfDataReader reader(file, nodes);
    reader.add_file();
    Data data{{"glTF", reader.fields.finish()}};
    // Without -ke, gltfpack keeps no extras, and then it is a format that has no place for them.
    const bool packed = file.root().at("asset").peek_text("generator").starts_with("gltfpack");
    if (auto extras = reader.extras.finish(); !packed || !extras->empty()) data[gltf_extras] = std::move(extras);
    return data;
}

void add_animation_data(GltfFile& file, const Rig& nodes, const Node& animation, Data& data) {
    GltfDataReader reader(file, nodes);
    reader.add_animation(animation);
    data["glTF animation"] = reader.fields.finish();
}

}  // namespace animstep
