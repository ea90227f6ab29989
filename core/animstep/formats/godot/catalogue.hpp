// Finds a file's animations, who plays them, and what they are called.
#pragma once

#include <animstep/formats/godot/scene_tree.hpp>

namespace animstep::godot {

struct Library {
    std::string name;
    std::vector<std::pair<std::string, const Section*>> animations;  ///< by key
    const Opened* model = nullptr;                                   ///< that has its clips in place of those
    std::vector<const Opened*> missing;                              ///< the files of it, or of animations in it
    const ResourceFile* set_by = nullptr;                            ///< the scene that gives it to the player

    /// As scripts and trees name one of its clips.
    [[nodiscard]] std::string full_name(const std::string& key) const { return path_under(name, key); }
};

/// Of an AnimationPlayer or AnimationTree, in any of the spellings that Godot has had.
[[nodiscard]] std::vector<Library> libraries_of(const SceneNode& player, ResourceFiles& resources);

/// The node that a player's track paths start from.
[[nodiscard]] std::string root_of_player(const std::string& player, SceneTree& tree);

struct ListedAnimation {
    const Section* animation = nullptr;
    std::optional<std::string> root;  ///< where its player's tracks start
    std::string player;
    std::string library;
    std::string key;
    bool is_inherited = false;
    std::string name;  ///< the shortest that no other has: its key, then with its library, then with its player too
};

struct ListedFrames {
    const Section* frames = nullptr;
    std::optional<std::string> sprite;  ///< the path of the first node that shows it
};

struct Catalogue {
    std::vector<ListedAnimation> animations;
    std::vector<ListedFrames> sprite_frames;
    std::vector<const Opened*> missing;  ///< libraries and animations
};

[[nodiscard]] Catalogue catalogue_of(SceneTree& tree);

/// An AnimatedSprite's SpriteFrames property, which was once called `frames`. Null for any other node.
[[nodiscard]] const Property* frames_property(const SceneNode& node);

}  // namespace animstep::godot
