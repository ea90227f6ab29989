// The scripts on a scene's nodes, with those that they extend.
#pragma once

#include <animstep/formats/godot/scene_tree.hpp>
#include <animstep/project/godot/index.hpp>

namespace animstep::godot {

struct ScriptChain {
    std::vector<std::shared_ptr<const Script>> scripts;  ///< the node's own first
    std::optional<Path> file;                            ///< of its own, unless that is built in
    bool is_whole = true;  ///< all are GDScript, and the last extends one of the engine's classes
};

class NodeScripts {
public:
    NodeScripts(SceneTree& tree, ProjectIndex& index) : tree_(&tree), index_(&index) {}

    [[nodiscard]] const ScriptChain& of(const std::string& path);

    /// Whether any script of the scene, or of the node and those above it, has one of the texts, in any letter case
    /// and with either kind of quote.
    [[nodiscard]] bool mention(const std::string& path, std::span<const std::string> texts);

private:
    void add_bases(Path file, const std::string& type, ScriptChain& chain);
    void add_text(const std::string& path, std::string& text, std::set<const Script*>& added);

    SceneTree* tree_;
    ProjectIndex* index_;
    std::map<std::string, ScriptChain> chains_;
    std::set<const Script*> in_scene_;
    std::optional<std::string> scene_text_;
    std::map<std::string, bool> in_scene_text_;
};

}  // namespace animstep::godot
