// The objects of a prefab, scene or model, with the instances in it laid out as Unity would.
#pragma once

#include <algorithm>
#include <animstep/project/unity/index.hpp>

namespace animstep {

inline constexpr std::size_t no_object = std::numeric_limits<std::size_t>::max();

struct UnityComponent {
    int class_id = 0;
    UnityRef script;
    bool is_removed = false;
    bool is_removed_here = false;  ///< by the outermost file

    // Only for a player, which is an Animator, an Animation or a PlayableDirector, and in a tree for drawing for what
    // is drawn:
    UnityFields fields;
    std::map<std::string, std::size_t> links;  ///< by field, the object that it refers to
    FileId id = 0;                             ///< in the outermost file, as are the next three
    bool is_own = false;
    UnityFields overrides;  ///< those that change something
    std::uint32_t line = 0;

    /// A sprite, a group of them, or a collider.
    [[nodiscard]] bool is_drawn() const {
        using namespace unity_class;
        return std::ranges::count(std::array{sprite_renderer, sorting_group, circle_2d, polygon_2d, box_2d, edge_2d,
                                             capsule_2d, box, sphere, capsule},
                                  class_id) > 0;
    }

    [[nodiscard]] bool is_player() const {
        return class_id == unity_class::animator || class_id == unity_class::animation ||
               class_id == unity_class::director;
    }
};

struct GameObject {
    std::string name;
    std::size_t parent = no_object;
    Transform rest;
    std::vector<UnityComponent> components;
    std::vector<std::size_t> children;  ///< without those that were removed
    FileId placed_as = 0;               ///< its own id in the outermost file, or that of the instance that it is in
    bool is_open = false;               ///< it may have children and components that weren't read
    bool is_of_model = false;           ///< so it has the components, and perhaps the name, that the importer gave it
    bool is_removed = false;
    bool is_active = true;
    UnityRef unread_source;              ///< if it stands for an instance that wasn't read
    std::vector<std::string> lost_here;  ///< the names of the children that the outermost file renames or removes

    [[nodiscard]] bool has(int class_id) const;
};

struct ObjectTree {
    /// What an id stands for: an object, or one of its components.
    struct Slot {
        std::size_t object = 0;
        std::size_t component = no_object;
    };

    std::vector<GameObject> objects;
    std::map<FileId, Slot> slots;
    std::set<FileId> placed;  ///< the file's own objects and instances

    /// "Hero/Body/Arm"
    [[nodiscard]] std::string path_of(std::size_t object) const;

    /// The first of that name, or `no_object`.
    [[nodiscard]] std::size_t child_named(std::size_t object, std::string_view name) const;

    /// The object and all below it, each after its parent.
    [[nodiscard]] std::vector<std::size_t> under(std::size_t object) const;
};

class ObjectTrees {
public:
    ObjectTrees(UnityIndex& index, bool for_drawing) : index_(&index), for_drawing_(for_drawing) {}

    /// An instance that has no player in it or above it stands as one open object, unless `whole`. Throws Error for a
    /// damaged file; one that it has an instance of is open instead. `within` has the files that are being read.
    [[nodiscard]] std::shared_ptr<const ObjectTree> of(const std::string& file, Source& user, bool whole = false,
                                                       std::vector<std::string> within = {});

private:
    UnityIndex* index_;
    bool for_drawing_;
    Memo<ObjectTree> memo_;
};

/// An FBX's nodes in Unity's axes, under the root that the importer makes.
[[nodiscard]] ObjectTree model_tree(UnityIndex& index, const std::string& file, const std::shared_ptr<Source>& source);

}  // namespace animstep
