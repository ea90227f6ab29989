// A scene's nodes, through the scenes that it inherits and instances.
#pragma once

#include <animstep/formats/godot/resource_file.hpp>

namespace animstep::godot {

struct SceneNode {
    std::string name;
    std::string type;       ///< "" if no file that we can read says
    Properties properties;  ///< an instancing scene's lie over the instanced one's
    bool declared = false;

    /// The scene that holds the rest of this node, if it can't be read.
    const Opened* unread = nullptr;
};

/// A path leads from the root, whose own is "".
class SceneTree {
public:
    explicit SceneTree(ResourceFiles& resources);

    /// The nodes that the file and the scenes that it inherits list, parents first. Those within an instance are left
    /// to the instanced scene.
    [[nodiscard]] const std::vector<std::string>& own_paths() const { return own_; }

    [[nodiscard]] const SceneNode& at(const std::string& path);

    /// Where a NodePath without its properties leads from `from`. One that leaves the scene starts with ".." or "/".
    [[nodiscard]] std::string follow(const std::string& from, std::string_view node_path);

private:
    void gather(const ResourceFile& file, const std::string& path, std::size_t depth, SceneNode& node);
    [[nodiscard]] const Opened* instanced_by(const Section& node, std::size_t depth);

    ResourceFiles* resources_;
    std::vector<std::string> own_;
    std::map<std::string, SceneNode> nodes_;
};

/// "" for a child of the root.
[[nodiscard]] std::string parent_of(const std::string& path);

}  // namespace animstep::godot
