#include <algorithm>
#include <animstep/formats/gltf_form.hpp>
#include <animstep/project/unity/object_tree.hpp>

namespace animstep {
namespace {

/// An object has the id that its path gives it, or in an older project the one that the .meta keeps for its name.
void add_model_slots(const std::string& path, const std::string& old_name, const SubAssets& parts, std::size_t object,
                     ObjectTree& model) {
    model.slots[model_object_id("GameObject", path)] = {object};
    model.slots[model_object_id("Transform", path + "/Transform")] = {object, 0};
    if (object == 0) model.slots[model_object_id("Animator", path + "/Animator")] = {0, 1};
    for (auto [entry, end] = parts.objects.equal_range(old_name); entry != end; ++entry) {
        const auto [class_id, id] = entry->second;
        if (class_id == unity_class::game_object) model.slots[id] = {object};
        if (class_id == unity_class::transform) model.slots[id] = {object, 0};
        if (class_id == unity_class::animator && object == 0) model.slots[id] = {0, 1};
    }
}

}  // namespace

ObjectTree model_tree(UnityIndex& index, const std::string& file, const std::shared_ptr<Source>& source) {
    Asset asset = load_asset(index.path_of(file), {.keep_faults = true, .meta = false, .source = source});
    asset.clips.resize(1);
    asset.clips[0].tracks.clear();
    const double metres = metres_per_unit(asset.clips[0]);
    put_in_gltf_form(asset, true);
    const Rig& nodes = asset.clips[0].entities;
    const ModelImport settings =
        read_model_import(index.read(file + ".meta", *source), file + ".meta",
                          [](const UnityRef&, const std::string&, std::uint32_t) { return ""; });
    const auto scale = static_cast<float>(settings.scale / (settings.converts_units ? 1 : metres));
    const std::shared_ptr<const SubAssets> parts = index.sub_assets(file, *source);

    std::multimap<EntityId, EntityId> children;
    for (EntityId node = 0; node < nodes.size(); ++node) children.emplace(nodes[node].parent, node);
    EntityId top = no_entity;
    if (children.count(no_entity) == 1 && !settings.keeps_root) top = children.find(no_entity)->second;
    if (top != no_entity && nodes[top].shape == Shape::joint) top = no_entity;

    ObjectTree model{{{.name = Path(file).stem().string(),
                       .components = {{.class_id = unity_class::transform}, {.class_id = unity_class::animator}},
                       .is_of_model = true}}};
    std::vector<std::pair<EntityId, std::string>> sources{{top, "//RootNode/root"}};
    add_model_slots(sources[0].second, "//RootNode", *parts, 0, model);
    for (std::size_t parent = 0; parent < sources.size(); ++parent) {
        for (auto [child, end] = children.equal_range(sources[parent].first); child != end; ++child) {
            const Entity& node = nodes[child->second];
            const auto [position, turn, size] = node.rest;
            model.objects.push_back(
                {.name = node.name,
                 .parent = parent,
                 .rest = {Vec3(-position.x, position.y, position.z) * scale, {turn.w, turn.x, -turn.y, -turn.z}, size},
                 .components = {{.class_id = unity_class::transform}},
                 .is_of_model = true});
            sources.emplace_back(child->second, sources[parent].second.substr(0, 4096) + "/" + node.name);
            add_model_slots(sources.back().second, node.name, *parts, sources.size() - 1, model);
        }
    }
    return model;
}

}  // namespace animstep
