// One scene or resource of a project while it is being read, and the steps that make its content.
#pragma once

#include <animstep/formats/godot/catalogue.hpp>
#include <animstep/formats/godot/rig_builder.hpp>
#include <animstep/formats/godot/saved_track.hpp>
#include <animstep/project/godot/asset_names.hpp>
#include <animstep/project/godot/node_scripts.hpp>

namespace animstep::godot {

/// A track, and the node that it leads to.
struct BoundTrack {
    const SavedTrack* track = nullptr;
    std::string path;

    /// "position" of "position:x".
    [[nodiscard]] std::string property() const { return track->property.substr(0, track->property.find(':')); }
    [[nodiscard]] bool fires() const { return is_among("method, audio, animation", track->type); }
    [[nodiscard]] bool moves_its_node() const;
};

struct Scene {
    /// The options outlive it.
    Scene(const Path& path, const LoadOptions& options, ProjectIndex& project);

    ProjectIndex* index;
    ResourceFiles resources;
    SceneTree tree;
    NodeScripts scripts;
    AssetNames assets;
    Catalogue catalogue;

    /// The properties that any clip sets, by their node's path.
    std::map<std::string, std::set<std::string>> keyed;
    std::set<std::string> moved;  ///< the nodes that any clip moves

    /// Whether any animation is given to a player here, and not only in the scenes that this inherits.
    bool has_own_animations = false;

    [[nodiscard]] const ResourceFile& file() const { return resources.main(); }

    [[nodiscard]] std::vector<SavedTrack>& tracks_of(const Section& animation);

    /// Those that are enabled and have keys.
    [[nodiscard]] std::vector<BoundTrack> bind(const ListedAnimation& listed);

    [[nodiscard]] bool keys(const std::string& path, const std::string& property) const;

    /// The nodes that this file lists and that are players, trees or animated sprites, or may be.
    [[nodiscard]] std::vector<std::string> playing_nodes();

private:
    std::map<const Section*, std::vector<SavedTrack>> tracks_;
};

[[nodiscard]] inline bool is_mixer(const SceneNode& node) {
    return node.type == "AnimationPlayer" || node.type == "AnimationTree";
}

/// "." for the root.
[[nodiscard]] inline std::string shown_path(const std::string& path) { return path.empty() ? "." : path; }

/// The player that a tree takes its clips from, which may be the tree itself. Nothing if it can't be found.
[[nodiscard]] std::optional<std::string> player_of_tree(const std::string& path, SceneTree& tree);

[[nodiscard]] std::set<std::string> clip_names_in(const Machine& machine);

// The steps, each in its own file.

/// Each with only the nodes that it depends on, and with names for the files that it uses.
void add_dependent_clips(Scene& scene, Content& content);

/// For each clip, its entities by their paths.
using EntityPaths = std::map<std::string, EntityId>;

/// Drops the saved values that clips or containers set, but for those that `undo_previews` replaces.
void forget_previews(Scene& scene);

/// Replaces what the editor saved of a pose that it was showing with a pose that doesn't drift.
void undo_previews(std::span<Sequence> clips, std::span<const EntityPaths> paths, SceneTree& tree);

void add_player_items(Scene& scene, Setup& setup);
void add_node_items(Scene& scene, Setup& setup);
void add_machines(Scene& scene, const Wanted& wanted, Content& content);
void add_scene_faults(Scene& scene, Content& content);

/// A missing-reference for each of the files, which the clip uses.
void add_missing_files(std::span<const Section* const> ext_resources, const std::string& clip, Content& content);

}  // namespace animstep::godot
