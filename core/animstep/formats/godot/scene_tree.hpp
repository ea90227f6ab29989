// A scene's nodes, through the scenes that it inherits and instances.
#pragma once

#include <animstep/formats/godot/resource_files.hpp>

namespace animstep::godot {

struct SceneNode {
    std::string name;
    std::string type;       ///< "" if no file that we can read says
    Properties properties;  ///< an instancing scene's lie over the instanced one's
    bool declared = false;
    bool is_made = false;  ///< as a node is not that a scene only overrides, after it has gone from where it came from

    /// If the node comes from another scene: its properties before the file that is being read overrides any.
    std::optional<Properties> inherited;

    /// The scene that holds the rest of this node, if it can't be read.
    const Opened* unread = nullptr;

    /// The model that it comes from, and whether it is below the root that Godot gives that.
    const Opened* model = nullptr;
    bool is_inside_model = false;
};

/// A path leads from the root, whose own is "". Other scenes are opened when a node of theirs is first asked for.
class SceneTree {
public:
    explicit SceneTree(ResourceFiles& resources);

    [[nodiscard]] ResourceFiles& resources() const { return *resources_; }

    /// The nodes that the file and the scenes that it inherits list, parents first. Those within an instance are left
    /// to the instanced scene, and those of a model to the model.
    [[nodiscard]] const std::vector<std::string>& own_paths() const { return own_; }

    /// Those that are left to the scene that the node is an instance of.
    [[nodiscard]] std::vector<std::string> instanced_paths(const std::string& path);

    /// Whether one of those files gives the node a property that matches any of the patterns.
    [[nodiscard]] bool sets(const std::string& path, std::string_view patterns) const;

    /// Whether those files only list it to override it, and neither make nor instance it.
    [[nodiscard]] bool is_overridden(const std::string& path) const;

    [[nodiscard]] const SceneNode& at(const std::string& path);

    /// From now on the node lacks the properties that match.
    void forget(const std::string& path, std::string_view patterns);

    /// Where a NodePath without its properties leads from `from`. One that leaves the scene starts with ".." or "/".
    [[nodiscard]] std::string follow(const std::string& from, std::string_view node_path);

private:
    void gather(const ResourceFile& file, const std::string& path, std::size_t depth, SceneNode& node);
    [[nodiscard]] const Opened* instanced_by(const Section& node, std::size_t depth);
    [[nodiscard]] std::vector<const ResourceFile*> lineage(const ResourceFile* file);
    [[nodiscard]] const std::map<std::string, std::string>& unique_names(const std::string& owner);

    ResourceFiles* resources_;
    std::vector<const ResourceFile*> lineage_;  // the file, and those that it inherits
    std::vector<std::string> own_;
    std::map<std::string, SceneNode> nodes_;
    std::map<std::string, std::map<std::string, std::string>> unique_;  // paths by name, by their owner's path
};

/// "" for a child of the root.
[[nodiscard]] std::string parent_of(const std::string& path);

[[nodiscard]] inline std::string path_under(const std::string& parent, const std::string& rest) {
    return parent.empty() || rest.empty() ? parent + rest : parent + "/" + rest;
}

[[nodiscard]] inline bool leaves_scene(const std::string& path) {
    return path.starts_with("..") || path.starts_with('/');
}

}  // namespace animstep::godot
