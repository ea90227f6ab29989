#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/gltf/file.hpp>
#include <animstep/formats/godot/import_file.hpp>
#include <animstep/formats/godot/model_scene.hpp>
#include <animstep/formats/readers.hpp>
#include <animstep/sequence/hierarchy.hpp>
#include <animstep/system/files.hpp>

namespace animstep::godot {
namespace {

/// A model is exported again for many reasons, and only its hierarchy bears on another file's tracks.
DataLeaves rest_pose_of(const Rig& nodes) {
    DataLeaves leaves;
    for (const Entity& node : nodes) {
        Transform rest = node.rest;
        if (rest.rotation.w < 0) rest.rotation = -rest.rotation;
        std::string text = node.parent == no_entity ? "" : "under " + nodes[node.parent].name + " ";
        for (const float lane : write_lanes(rest)) text += trimmed_decimals(lane, 7) + " ";
        if (!node.name.empty()) leaves[{"", "/rest pose of " + node.id}] = {std::string(trim(text))};
    }
    return leaves;
}

/// Retargeting renames bones and turns their rests.
bool reshapes_nodes(const ImportFile& import) {
    const auto retargets = [](const Variant& settings) {
        const Variant* map = settings.find("retarget/bone_map");
        return map != nullptr && map->type != Variant::Type::null;
    };
    return import.is_godot3() || import.number("nodes/import_as_skeleton_bones", 0) != 0 ||
           std::ranges::any_of(import.entries("nodes"), retargets);
}

/// Names that repeat get numbers.
class UniqueNames {
public:
    std::string claim(const std::string& name, const char* separator) {
        std::string free = name;
        while (!taken_.insert(free).second) free = fmt::format("{}{}{}", name, separator, ++repeats_[name] + 1);
        return free;
    }

private:
    std::set<std::string> taken_;
    std::map<std::string, int> repeats_;
};

/// Writes a glTF's nodes as the text of a scene.
class ImportedNodes {
public:
    ImportedNodes(const Sequence& model, GltfFile& file, double scale)
        : nodes_(&model.entities), scale_(static_cast<float>(scale)), places_(nodes_->size()) {
        const std::vector<EntityId> order = rest_hierarchy(model).order;
        for (const Node& skin : file.list("skins")) {
            for (const Node& joint : skin.items("joints")) places_.at(file.index(joint, "nodes")).is_bone = true;
        }
        // What lies between two joints is a bone too.
        for (const EntityId node : order) places_[node].below_bone = above(node).is_bone || above(node).below_bone;
        for (auto node = order.rbegin(); node != order.rend(); ++node) {
            if (places_[*node].is_bone && above(*node).below_bone) above(*node).is_bone = true;
        }
        UniqueNames names;
        for (EntityId node = 0; node < places_.size(); ++node) {
            const std::string& name = (*nodes_)[node].name;
            if (!places_[node].is_bone) places_[node].name = names.claim(valid(name, node_marks, "Node"), "");
        }
        for (const EntityId node : order) places_[node].is_bone ? add_bone(node) : add_node(node);
    }

    [[nodiscard]] std::string text() const {
        std::string all;
        for (const auto& section : sections_) all += section.second;
        return all;
    }

private:
    struct Place {
        bool is_bone = false;
        bool below_bone = false;
        std::string name;
        std::string path;  // for a bone, its skeleton's
        int bone = -1;
    };

    static std::string valid(const std::string& name, std::string_view marks, const char* otherwise) {
        return name.empty() ? otherwise : without_marks(name, marks);
    }

    static std::string in_quotes(const std::string& text) {
        std::string escaped = "\"";
        for (const char c : text) escaped += c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
        return printable(escaped) + '"';
    }

    Place& above(EntityId node) { return (*nodes_)[node].parent == no_entity ? top_ : places_[(*nodes_)[node].parent]; }

    /// Adds the section if it is new, and returns its path.
    std::string section(const std::string& parent, const std::string& name, const char* type) {
        std::string path = parent.empty() ? name : parent + "/" + name;
        if (path.size() > 4096) fail("the nodes nest too deeply");
        sections_.try_emplace(path, fmt::format("[node name={} type=\"{}\" parent={}]\n", in_quotes(name), type,
                                                in_quotes(parent.empty() ? "." : parent)));
        return path;
    }

    [[nodiscard]] std::string placement(EntityId node, const std::string& prefix, const char* rotation) const {
        const auto& [position, turn, size] = (*nodes_)[node].rest;
        return fmt::format(
            "{0}position = Vector3({1}, {2}, {3})\n{0}{4} = Quaternion({5}, {6}, {7}, {8})\n"
            "{0}scale = Vector3({9}, {10}, {11})\n",
            prefix, position.x * scale_, position.y * scale_, position.z * scale_, rotation, turn.x, turn.y, turn.z,
            turn.w, size.x, size.y, size.z);
    }

    void add_bone(EntityId node) {
        Place& place = places_[node];
        const Place& parent = above(node);
        place.path = parent.is_bone ? parent.path : section(parent.path, "Skeleton3D", "Skeleton3D");
        auto& [count, names] = skeletons_[place.path];
        place.name = names.claim(valid((*nodes_)[node].name, ":/", "bone"), "_");
        place.bone = count++;
        const std::string prefix = fmt::format("bones/{}/", place.bone);
        sections_[place.path] +=
            fmt::format("{0}name = {1}\n{0}parent = {2}\n", prefix, in_quotes(place.name), parent.bone) +
            placement(node, prefix, "rotation");
    }

    void add_node(EntityId node) {
        const Place& parent = above(node);
        std::string holder = parent.path;
        if (parent.is_bone) {
            holder = section(parent.path, without_marks(parent.name, node_marks), "BoneAttachment3D");
            sections_[holder] += fmt::format("bone_name = {}\n", in_quotes(parent.name));
        }
        places_[node].path = section(holder, places_[node].name, "Node3D");
        sections_[places_[node].path] += placement(node, "", "quaternion");
    }

    const Rig* nodes_;
    float scale_;
    std::vector<Place> places_;
    Place top_;
    std::map<std::string, std::string> sections_;                   // by path
    std::map<std::string, std::pair<int, UniqueNames>> skeletons_;  // by path, with how many bones each has
};

std::shared_ptr<const ResourceFile> scene_with(std::string nodes, Model model, const Path& path) {
    constexpr std::string_view player = R"([node name="AnimationPlayer" type="AnimationPlayer" parent="."])";
    if (!model.has_nodes) nodes = "[node name=\"(root)\"]\n";
    if (!model.is_still() && !contains(nodes, "name=\"AnimationPlayer\"")) nodes += player;
    const std::shared_ptr<ResourceFile> scene = parse_resource("[gd_scene format=3]\n" + nodes, path_text(path));
    scene->model = std::move(model);
    return scene;
}

std::shared_ptr<const ResourceFile> read_model_scene(const Path& path, const LoadOptions& options) {
    const ImportFile import = read_import_file(path, *options.source);
    Asset asset = load_asset(path, {.outside_files = options.outside_files, .meta = false, .source = options.source});
    const bool is_scripted = !value_of(import.options, "import_script/path").name().empty() ||
                             !value_of(import.options, "nodes/custom_script").name().empty();
    Model model{.has_clip_names = asset.gltf && import.file && !is_scripted,
                .has_nodes = asset.gltf && !is_scripted && !reshapes_nodes(import),
                .content = rest_pose_of(asset.clips[0].entities)};
    for (const Entity& node : asset.clips[0].entities.read()) model.names.insert(loose_name(node.name));
    std::string nodes = "[node name=\"(root)\" type=\"Node3D\"]\n";
    const double scale = import.number("nodes/root_scale", 1);
    const bool on_root = import.number("nodes/apply_root_scale", 1) == 0;
    if (on_root) nodes += fmt::format("scale = Vector3({0}, {0}, {0})\n", scale);
    if (model.has_nodes) nodes += ImportedNodes(asset.clips[0], *asset.gltf, on_root ? 1 : scale).text();
    import_clips(import, asset);
    model.clips.emplace();
    for (const Sequence& clip : asset.clips)
        model.clips->push_back({.name = clip.name, .timing = clip.timing, .rate = clip.rate, .file = clip.file});
    return scene_with(std::move(nodes), std::move(model), path);
}

}  // namespace

std::shared_ptr<const ResourceFile> scene_of_model(const Path& path, const LoadOptions& options) {
    const auto as_bytes = [&] {
        return scene_with("", {.content = {{{"", "/content"}, {options.source->hash(path)}}}}, path);
    };
    if (!options.meta || format_of_extension(path) == nullptr) return as_bytes();
    try {
        return read_model_scene(path, options);
    } catch (const Error&) {
        return as_bytes();  // its own case reports that
    }
}

}  // namespace animstep::godot
