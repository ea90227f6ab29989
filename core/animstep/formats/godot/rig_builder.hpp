// A scene's nodes and bones as entities, in their rest pose.
#pragma once

#include <animstep/formats/data_builder.hpp>
#include <animstep/formats/godot/placement.hpp>
#include <animstep/formats/godot/scene_tree.hpp>

namespace animstep::godot {

/// It starts empty. A clip adds what its tracks name to what it is given.
class RigBuilder {
public:
    /// What the nodes at `tops` hang from is left out.
    explicit RigBuilder(SceneTree& tree, std::set<std::string> tops = {}) : tree_(&tree), tops_(std::move(tops)) {}

    /// Adds it, with its ancestors and any bones, if it is new.
    EntityId node(const std::string& path);
    EntityId bone(const std::string& skeleton, const std::string& name);

    /// Where its tracks start from. A Godot 3 bone's tracks are relative to its `bone_rest`.
    [[nodiscard]] const Placement& placement(EntityId entity) const { return placements_[entity]; }
    [[nodiscard]] Transform bone_rest(EntityId entity) const;

    /// Whether any node is placed in three dimensions.
    [[nodiscard]] bool is_3d() const { return is_3d_; }

    [[nodiscard]] std::size_t size() const { return entities_.size(); }

    /// By path; a bone's is "Skeleton:bone".
    [[nodiscard]] const std::map<std::string, EntityId>& by_path() const { return by_path_; }

    /// What places a node in Godot and is not part of its pose here, such as skew.
    void add_data(const std::vector<Entity>& named, DataBuilder& data) const;

    /// With ids.
    [[nodiscard]] std::vector<Entity> entities() const;

private:
    EntityId add(const std::string& key, Entity entity, const Placement& placement);
    void add_bones(const std::string& path, EntityId skeleton);

    SceneTree* tree_;
    std::set<std::string> tops_;
    std::vector<Entity> entities_;
    std::vector<Placement> placements_;
    std::map<std::string, EntityId> by_path_;
    std::map<EntityId, Transform> bone_rests_;
    std::vector<std::tuple<EntityId, std::string, std::string>> unapplied_;  // each with its name and value
    bool is_3d_ = false;
};

/// Such a node has no transform, and its children don't inherit one through it.
[[nodiscard]] bool is_placeless(const SceneNode& node);

/// Whether it stays where it is when its parent moves.
[[nodiscard]] bool starts_afresh(const SceneNode& node);

[[nodiscard]] Placement placement_of(const SceneNode& node);

/// `pose` within `rest`, without the shear that an uneven scale would give.
[[nodiscard]] Transform posed(const Transform& rest, const Transform& pose);

}  // namespace animstep::godot
