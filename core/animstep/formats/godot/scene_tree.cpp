#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/sort_uniquely.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/godot/scene_tree.hpp>

namespace animstep::godot {

std::string parent_of(const std::string& path) { return contains(path, "/") ? path.substr(0, path.rfind('/')) : ""; }

SceneTree::SceneTree(ResourceFiles& resources) : resources_(&resources) {
    std::size_t depth = 0;
    for (const ResourceFile* file = &resources.main(); file != nullptr && file->nodes.contains(""); ++depth) {
        for (const auto& node : file->nodes) own_.push_back(node.first);
        const Opened* base = instanced_by(*file->nodes.at(""), depth);
        file = base == nullptr ? nullptr : base->file;
    }
    sort_uniquely(own_);
}

const Opened* SceneTree::instanced_by(const Section& node, std::size_t depth) {
    const auto instance = node.attributes.find("instance");
    if (instance == node.attributes.end()) return nullptr;
    if (depth > limits::source_depth)
        fail_at(node.where(), "scenes instance each other in a ring, or deeper than the limit of {}",
                limits::source_depth);
    const Section& scene = ResourceFiles::declaration(instance->second, *node.file);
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
            if (scene->file != nullptr) gather(*scene->file, path.substr(skipped), depth + 1, node);
            if (scene->file == nullptr) node.unread = scene;
            break;
        }
        if (above.empty()) break;
    }
    if (own == file.nodes.end()) return;
    node.declared = true;
    node.name = own->second->attribute("name");
    if (made_here) node.type = own->second->type();
    for (const auto& [name, property] : own->second->properties) node.properties[name] = property;
}

const SceneNode& SceneTree::at(const std::string& path) {
    const auto [entry, added] = nodes_.try_emplace(path);
    SceneNode& node = entry->second;
    if (!added) return node;
    node.name = path.empty() ? "(root)" : path.substr(path.rfind('/') + 1);
    if (!path.starts_with("..") && !path.starts_with('/')) gather(resources_->main(), path, 0, node);
    return node;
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
            const auto unique = std::ranges::find_if(own_, [&](const std::string& each) {
                return each.ends_with(part) && at(each).name == part &&
                       value_of(at(each).properties, "unique_name_in_owner").number != 0;
            });
            if (unique != own_.end()) {
                path = *unique;
                continue;
            }
        }
        path.append(path.empty() || path == "/" ? "" : "/").append(part);
    }
    return path;
}

}  // namespace animstep::godot
