#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/sort_uniquely.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/godot/scene_tree.hpp>
#include <utility>

namespace animstep::godot {

std::string parent_of(const std::string& path) { return contains(path, "/") ? path.substr(0, path.rfind('/')) : ""; }

SceneTree::SceneTree(ResourceFiles& resources) : resources_(&resources) {
    lineage_ = lineage(&resources.main());
    for (const ResourceFile* file : lineage_) {
        for (const auto& node : file->nodes) own_.push_back(node.first);
    }
    sort_uniquely(own_);
}

std::vector<const ResourceFile*> SceneTree::lineage(const ResourceFile* file) {
    std::vector<const ResourceFile*> files;
    while (file != nullptr && !file->model && file->nodes.contains("")) {
        const Opened* base = instanced_by(*file->nodes.at(""), files.size());
        files.push_back(std::exchange(file, base == nullptr ? nullptr : base->file.get()));
    }
    return files;
}

std::vector<std::string> SceneTree::instanced_paths(const std::string& path) {
    std::vector<std::string> paths;
    for (const ResourceFile* file : path.empty() ? std::vector<const ResourceFile*>{} : lineage_) {
        const Opened* scene = file->nodes.contains(path) ? instanced_by(*file->nodes.at(path), 0) : nullptr;
        for (const ResourceFile* inner : lineage(scene == nullptr ? nullptr : scene->file.get())) {
            for (const auto& node : inner->nodes) paths.push_back(path_under(path, node.first));
        }
    }
    sort_uniquely(paths);
    return paths;
}

bool SceneTree::sets(const std::string& path, std::string_view patterns) const {
    return std::ranges::any_of(lineage_, [&](const ResourceFile* file) {
        const auto node = file->nodes.find(path);
        return node != file->nodes.end() && std::ranges::any_of(node->second->properties, [&](const auto& property) {
                   return is_among(patterns, property.first);
               });
    });
}

bool SceneTree::is_overridden(const std::string& path) const {
    return std::ranges::none_of(lineage_, [&](const ResourceFile* file) {
        const auto node = file->nodes.find(path);
        return node != file->nodes.end() &&
               (!node->second->type().empty() || node->second->attributes.contains("instance"));
    });
}

const Opened* SceneTree::instanced_by(const Section& node, std::size_t depth) {
    static const Opened placeholder{.path = "a placeholder", .problem = "is filled as the game runs"};
    if (node.attributes.contains("instance_placeholder")) return &placeholder;
    const auto instance = node.attributes.find("instance");
    if (instance == node.attributes.end()) return nullptr;
    if (depth > limits::source_depth)
        fail_at(node.where(), "scenes instance each other in a ring, or deeper than the limit of {}",
                limits::source_depth);
    const Section& scene = declaration(instance->second, *node.file);
    static const Opened embedded{.path = "a PackedScene", .problem = "is packed inside the file"};
    return scene.tag == "ext_resource" ? &resources_->open(scene) : &embedded;
}

void SceneTree::gather(const ResourceFile& file, const std::string& path, std::size_t depth, SceneNode& node) {
    const auto own = file.nodes.find(path);
    const bool made_here = own != file.nodes.end() && !own->second->type().empty();
    // Any other node comes from the nearest instance at or above it.
    for (std::string above = path; !made_here; above = parent_of(above)) {
        const auto holder = file.nodes.find(above);
        if (const Opened* scene = holder == file.nodes.end() ? nullptr : instanced_by(*holder->second, depth)) {
            const std::size_t skipped = above.empty() ? 0 : std::min(above.size() + 1, path.size());
            if (scene->file) gather(*scene->file, path.substr(skipped), depth + 1, node);
            if (!scene->file || (scene->model() != nullptr && !node.is_made)) node.unread = scene;
            if (scene->model() != nullptr) {
                node.model = scene;
                node.is_inside_model = skipped < path.size();
            }
            if (depth == 0) node.inherited = node.properties;
            break;
        }
        if (above.empty()) break;
    }
    if (own == file.nodes.end()) return;
    node.declared = true;
    node.name = own->second->attribute("name");
    node.is_made = node.is_made || made_here;
    if (made_here) node.type = own->second->type();
    // The whole dictionary replaces every library, however the earlier ones were spelled.
    if (own->second->properties.contains("libraries"))
        std::erase_if(node.properties, [](const auto& each) { return each.first.starts_with("libraries/"); });
    for (const auto& [name, property] : own->second->properties) {
        // A model's bones are saved in whatever pose the editor showed, and by numbers that are Godot's own.
        const bool is_preview = node.model != nullptr && node.is_made && !file.model &&
                                is_among("bones/*/position, bones/*/rotation, bones/*/scale", name);
        if (!is_preview) node.properties[name] = property;
    }
}

const SceneNode& SceneTree::at(const std::string& path) {
    const auto [entry, added] = nodes_.try_emplace(path);
    SceneNode& node = entry->second;
    if (!added) return node;
    node.name = path.empty() ? "(root)" : path.substr(path.rfind('/') + 1);
    if (!leaves_scene(path)) gather(resources_->main(), path, 0, node);
    return node;
}

void SceneTree::forget(const std::string& path, std::string_view patterns) {
    std::ignore = at(path);
    std::erase_if(nodes_.at(path).properties, [&](const auto& each) { return is_among(patterns, each.first); });
}

const std::map<std::string, std::string>& SceneTree::unique_names(const std::string& owner) {
    if (const auto known = unique_.find(owner); known != unique_.end()) return known->second;
    std::map<std::string, std::string> paths;
    for (const std::string& path : owner.empty() ? own_ : instanced_paths(owner)) {
        if (owner.empty() && !sets(path, "unique_name_in_owner")) continue;
        if (value_of(at(path).properties, "unique_name_in_owner").number != 0) paths.emplace(at(path).name, path);
    }
    return unique_[owner] = std::move(paths);
}

std::string SceneTree::follow(const std::string& from, std::string_view node_path) {
    std::string path = node_path.starts_with('/') ? "/" : from;
    for (std::string_view part : split(node_path, '/')) {
        if (part.empty() || part == ".") continue;
        if (part == ".." && !path.empty() && !path.ends_with("..")) {
            path = parent_of(path);
            continue;
        }
        if (part.starts_with('%')) {
            part.remove_prefix(1);
            // Among the nodes of the scene that this one is the root of or lies in, and then of those around it.
            std::string owner = leaves_scene(path) ? "" : path;
            while (!owner.empty() && !unique_names(owner).contains(std::string(part))) owner = parent_of(owner);
            if (const auto unique = unique_names(owner).find(std::string(part)); unique != unique_names(owner).end()) {
                path = unique->second;
                continue;
            }
        }
        path.append(path.empty() || path == "/" ? "" : "/").append(part);
    }
    return path;
}

}  // namespace animstep::godot
