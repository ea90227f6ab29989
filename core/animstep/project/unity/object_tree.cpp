#include <algorithm>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/data_builder.hpp>
#include <animstep/project/unity/object_tree.hpp>
#include <animstep/system/files.hpp>

namespace animstep {
namespace {

constexpr std::size_t most_game_objects = 2'000'000;

/// It stops the reading of every file that led to it, where another error only leaves one instance open.
struct EndlessPrefab : Error {
    using Error::Error;
};

/// The id that an object of an instance has in the file that holds the instance.
FileId id_within(FileId instance, FileId source) { return (instance ^ source) & std::numeric_limits<FileId>::max(); }

/// "m_LocalPosition.x"
void set_lane(Transform& rest, std::string_view path, std::string_view text) {
    const std::size_t lane =
        path.size() < 2 || path[path.size() - 2] != '.' ? 4 : std::string_view("xyzw").find(path.back());
    const std::optional<double> number = try_number(text);
    if (!number || lane > 3 || !(std::abs(*number) < limits::magnitude)) return;
    const std::array rotation{&rest.rotation.x, &rest.rotation.y, &rest.rotation.z, &rest.rotation.w};
    if (path.starts_with("m_LocalRotation.")) *rotation[lane] = static_cast<float>(*number);
    if (lane == 3) return;
    if (path.starts_with("m_LocalPosition.")) rest.position[static_cast<int>(lane)] = static_cast<float>(*number);
    if (path.starts_with("m_LocalScale.")) rest.scale[static_cast<int>(lane)] = static_cast<float>(*number);
}

/// Gives the hierarchy of an instance's source, or null if it needn't or can't be read.
using OpenSource = std::function<std::shared_ptr<const ObjectTree>(const UnityRef& source, bool whole)>;

class TreeBuilder {
public:
    /// `whole` has the instances that are needed whole.
    TreeBuilder(UnityFile& file, const OpenSource& open, const std::set<FileId>& whole, bool for_drawing)
        : file_(&file), open_(&open), whole_(&whole), for_drawing_(for_drawing) {}

    ObjectTree build() {
        for (const UnityObject& object : file_->objects()) {
            if (object.class_id == unity_class::prefab_instance) add_instance(object);
            if (object.class_id != unity_class::game_object || object.is_stripped) continue;
            tree_.slots[object.id] = {tree_.objects.size()};
            tree_.placed.insert(object.id);
            tree_.objects.push_back({.name = text_under(file_->fields(object), "m_Name"),
                                     .placed_as = object.id,
                                     .is_active = file_->fields(object).peek_text("m_IsActive") != "0"});
            file_->forget(object);
        }
        for (const UnityObject& object : file_->objects()) {
            if (object.is_stripped) add_stand_in(object);
        }
        for (const UnityObject& object : file_->objects()) {
            if (!object.is_stripped && object.class_id != unity_class::prefab_instance) add_component(object);
        }
        for (const auto& [object, parent] : parents_) tree_.objects[object].parent = object_of(parent);
        for (const auto& [slot, field, id] : links_) component_at(slot).links[field] = object_of(id);
        link_children();
        return std::move(tree_);
    }

    /// The instances that a player is on or above.
    [[nodiscard]] std::set<FileId> played_instances(const ObjectTree& tree) const {
        std::set<FileId> played;
        std::vector<bool> seen(tree.objects.size());
        for (std::size_t object = 0; object < tree.objects.size(); ++object) {
            const GameObject& each = tree.objects[object];
            const auto is_new_player = [](const UnityComponent& component) {
                return component.is_player() && (component.is_own || !component.overrides.empty());
            };
            const bool is_changed = std::ranges::any_of(each.components, is_new_player);
            if (seen[object] || (!each.has(unity_class::animator) && !each.has(unity_class::animation))) continue;
            for (const std::size_t below : tree.under(object)) {
                seen[below] = true;
                const FileId instance = tree.objects[below].placed_as;
                if (instances_.contains(instance) && (is_changed || instance != each.placed_as))
                    played.insert(instance);
            }
        }
        return played;
    }

private:
    struct Instance {
        std::shared_ptr<const ObjectTree> source;
        std::size_t first = 0;  // of its objects
        std::size_t root = 0;
    };

    [[nodiscard]] bool keeps_fields(const UnityComponent& component) const {
        return component.is_player() || (for_drawing_ && component.is_drawn());
    }

    UnityComponent& component_at(const ObjectTree::Slot& slot) {
        return tree_.objects[slot.object].components[slot.component];
    }

    [[nodiscard]] std::size_t object_of(FileId id) const {
        const auto found = tree_.slots.find(id);
        return found == tree_.slots.end() ? no_object : found->second.object;
    }

    static std::optional<ObjectTree::Slot> slot_in(const Instance& instance, FileId id) {
        if (!instance.source || !instance.source->slots.contains(id)) return {};
        const ObjectTree::Slot slot = instance.source->slots.at(id);
        return ObjectTree::Slot{instance.first + slot.object, slot.component};
    }

    void add_instance(const UnityObject& object) {
        const UnityRef source = object.scan_for({"m_SourcePrefab", "m_ParentPrefab"});
        if (source.is_none()) return;  // an old prefab's own record
        const bool sets_player = contains(object.text, "propertyPath: m_Controller") ||
                                 contains(object.text, "propertyPath: m_ApplyRootMotion");
        Instance& instance = instances_[object.id] = {(*open_)(source, sets_player || whole_->contains(object.id)),
                                                      tree_.objects.size(), tree_.objects.size()};
        tree_.placed.insert(object.id);
        if (instance.source && !instance.source->objects.empty()) {
            copy_objects(object.id, instance);
        } else {
            instance.source = nullptr;
            tree_.objects.push_back(
                {.name = "(prefab)", .placed_as = object.id, .is_open = true, .unread_source = source});
        }
        parents_.emplace_back(instance.root, object.scan_for({"m_TransformParent"}).id);
        if (!instance.source && !sets_player) return;
        const Node changes = file_->fields(object).at("m_Modification");
        for (const Node& change : listed(changes, "m_Modifications")) modify(object.id, instance, change);
        for (const char* list : {"m_RemovedComponents", "m_RemovedGameObjects"}) {
            for (const Node& removed : listed(changes, list))
                remove(slot_in(instance, read_reference(removed).id), removed.line());
        }
        file_->forget(object);
    }

    void copy_objects(FileId id, Instance& instance) {
        const ObjectTree& source = *instance.source;
        if (instance.first + source.objects.size() > most_game_objects)
            throw EndlessPrefab({file_->name()},
                                fmt::format("there are more objects than the limit of {}", most_game_objects));
        const auto shifted = [&](std::size_t object) {
            return object == no_object ? no_object : instance.first + object;
        };
        const auto root = std::ranges::find(source.objects, no_object, &GameObject::parent);
        if (root != source.objects.end()) instance.root += static_cast<std::size_t>(root - source.objects.begin());
        for (GameObject object : source.objects) {
            object.parent = shifted(object.parent);
            object.placed_as = id;
            object.lost_here.clear();
            for (UnityComponent& component : object.components) {
                for (auto& [field, target] : component.links) target = shifted(target);
                component.id = id_within(id, component.id);
                component.is_own = component.is_removed_here = false;
                component.overrides.clear();
            }
            tree_.objects.push_back(std::move(object));
        }
        for (const auto& [inner, slot] : source.slots)
            tree_.slots.emplace(id_within(id, inner), ObjectTree::Slot{shifted(slot.object), slot.component});
    }

    void note_lost(const GameObject& object) {
        if (object.parent != no_object) tree_.objects[object.parent].lost_here.push_back(object.name);
    }

    void modify(FileId id, const Instance& instance, const Node& change) {
        const std::string path = text_under(change, "propertyPath");
        const FileId target = reference_under(change, "target").id;
        auto slot = slot_in(instance, target);
        // What couldn't be read, or has an id of an unknown kind, is taken to have its Animator on its root.
        GameObject& root = tree_.objects[instance.root];
        if (!slot && (root.is_open || root.is_of_model) &&
            is_among("m_Controller, m_Avatar, m_ApplyRootMotion, m_UpdateMode, m_CullingMode", path)) {
            if (!root.has(unity_class::animator))
                root.components.push_back({.class_id = unity_class::animator, .id = id_within(id, target)});
            const auto animator = std::ranges::find(root.components, unity_class::animator, &UnityComponent::class_id);
            slot = {instance.root, static_cast<std::size_t>(animator - root.components.begin())};
            tree_.slots.emplace(id_within(id, target), *slot);
        }
        if (!slot) return;
        const std::string text = text_under(change, "value");
        GameObject& object = tree_.objects[slot->object];
        if (slot->component == no_object) {
            if (path == "m_Name") note_lost(object);
            if (path == "m_Name") object.name = text;
            if (path == "m_IsActive") object.is_active = text != "0";
            return;
        }
        UnityComponent& component = component_at(*slot);
        if (component.class_id == unity_class::transform || component.class_id == unity_class::rect_transform)
            set_lane(object.rest, path, text);
        if (!keeps_fields(component) || path == "m_WarningMessage") return;
        const UnityRef reference = reference_under(change, "objectReference");
        const UnityValue value = text.empty() ? UnityValue{reference.text(), reference} : UnityValue{text};
        if (value.reference && reference.guid.empty()) links_.push_back({*slot, path, reference.id});
        UnityValue& field = component.fields[path];
        if (component.is_drawn()) return void(field = value);
        if (field == value || (is_zero(field) && is_zero(value))) return;
        component.overrides[path] = field = value;
        component.line = change.line();
    }

    void remove(const std::optional<ObjectTree::Slot>& slot, std::uint32_t line) {
        if (!slot) return;
        if (slot->component == no_object) {
            note_lost(tree_.objects[slot->object]);
            tree_.objects[slot->object].is_removed = true;
            return;
        }
        UnityComponent& component = component_at(*slot);
        component.is_removed = component.is_removed_here = true;
        component.line = line;
        if (component.is_player() && !component.fields.empty()) component.overrides = {{"removed", {"yes"}}};
    }

    void add_stand_in(const UnityObject& object) {
        const auto instance = instances_.find(object.scan_for({"m_PrefabInstance", "m_PrefabInternal"}).id);
        if (instance == instances_.end()) return;
        const auto slot =
            slot_in(instance->second, object.scan_for({"m_CorrespondingSourceObject", "m_PrefabParentObject"}).id);
        tree_.slots[object.id] = slot.value_or(ObjectTree::Slot{instance->second.root});
        const bool may_be_parent =
            object.class_id == unity_class::game_object || object.class_id == unity_class::transform;
        if (!slot && may_be_parent) tree_.objects[instance->second.root].is_open = true;
    }

    void add_component(const UnityObject& object) {
        const std::size_t owner = object_of(object.scan_for({"m_GameObject"}).id);
        if (owner == no_object) return;
        const ObjectTree::Slot slot = tree_.slots[object.id] = {owner, tree_.objects[owner].components.size()};
        UnityComponent& component = tree_.objects[owner].components.emplace_back();
        component = {.class_id = object.class_id, .id = object.id, .is_own = true, .line = object.line};
        if (object.class_id == unity_class::script) component.script = object.scan_for({"m_Script"});
        if (keeps_fields(component)) component.fields = flatten(file_->fields(object));
        for (const auto& [field, value] : component.fields) {
            if (value.reference && value.reference->guid.empty()) links_.push_back({slot, field, value.reference->id});
        }
        if (object.class_id != unity_class::transform && object.class_id != unity_class::rect_transform) return;
        const Node fields = file_->fields(object);
        parents_.emplace_back(owner, reference_under(fields, "m_Father").id);
        for (const std::string part : {"m_LocalPosition", "m_LocalRotation", "m_LocalScale"}) {
            for (const auto& [lane, value] : fields.at(part).members())
                set_lane(tree_.objects[owner].rest, part + "." + lane.string(), value.text());
        }
        file_->forget(object);
    }

    /// Only what hangs from a root is in the game. That leaves out what was removed, and a damaged file's cycles.
    void link_children() {
        std::vector<GameObject>& objects = tree_.objects;
        std::vector<std::size_t> roots;
        for (GameObject& object : objects) object.children.clear();
        for (std::size_t object = 0; object < objects.size(); ++object) {
            const std::size_t parent = objects[object].parent;
            if (!objects[object].is_removed) (parent == no_object ? roots : objects[parent].children).push_back(object);
            objects[object].is_removed = true;
        }
        for (const std::size_t root : roots) {
            for (const std::size_t object : tree_.under(root)) objects[object].is_removed = false;
        }
        for (GameObject& object : objects) {
            if (object.is_removed) object.children.clear();
        }
    }

    struct Link {
        ObjectTree::Slot from;
        std::string field;
        FileId to = 0;
    };

    UnityFile* file_;
    const OpenSource* open_;
    const std::set<FileId>* whole_;
    bool for_drawing_;
    ObjectTree tree_;
    std::map<FileId, Instance> instances_;
    std::vector<std::pair<std::size_t, FileId>> parents_;
    std::vector<Link> links_;
};

}  // namespace

bool GameObject::has(int class_id) const {
    return std::ranges::any_of(
        components, [&](const UnityComponent& each) { return each.class_id == class_id && !each.is_removed; });
}

std::string ObjectTree::path_of(std::size_t object) const {
    std::string path = objects[object].name;
    while (!objects[object].is_removed && path.size() < 1000 && (object = objects[object].parent) != no_object)
        path.insert(0, objects[object].name + "/");
    return path;
}

std::size_t ObjectTree::child_named(std::size_t object, std::string_view name) const {
    const std::vector<std::size_t>& children = objects[object].children;
    const auto found = std::ranges::find_if(children, [&](std::size_t child) { return objects[child].name == name; });
    return found == children.end() ? no_object : *found;
}

std::vector<std::size_t> ObjectTree::under(std::size_t object) const {
    std::vector found{object};
    for (std::size_t next = 0; next < found.size(); ++next) {
        const std::vector<std::size_t>& children = objects[found[next]].children;
        found.insert(found.end(), children.begin(), children.end());
    }
    return found;
}

std::shared_ptr<const ObjectTree> ObjectTrees::of(const std::string& file, Source& user, bool whole,
                                                  std::vector<std::string> within) {
    const std::string name = path_text(index_->path_of(file));
    if (std::ranges::count(within, file) > 0 || within.size() > limits::nesting)
        throw EndlessPrefab({name}, "the prefab has an instance of itself in it; take that out");
    within.push_back(file);
    return memo_.get(
        (whole ? "whole " : "part ") + file, index_->root().source, user, [&](const std::shared_ptr<Source>& source) {
            if (!is_prefab_or_scene(file)) return model_tree(*index_, file, source);
            std::map<std::pair<std::string, bool>, std::shared_ptr<const ObjectTree>> opened;
            const OpenSource open = [&](const UnityRef& reference, bool is_played) {
                const auto [entry, is_new] = opened.try_emplace({reference.guid, whole || is_played});
                const std::string inner =
                    is_new ? index_->file_of(reference.guid, *source, AssetKind::prefab_or_model) : "";
                const bool is_needed = whole || is_played
                                           ? is_prefab_or_scene(inner) || extension_of(inner) == ".fbx"
                                           : is_prefab_or_scene(inner) && index_->has_players(inner, *source);
                try {
                    if (is_needed) entry->second = of(inner, *source, whole || is_played, within);
                } catch (const EndlessPrefab&) {
                    throw;
                } catch (const Error&) {
                    entry->second = nullptr;  // its own case says what is wrong with it
                }
                return entry->second;
            };
            UnityFile text(index_->read(file, *source), name);
            std::set<FileId> played;
            for (;;) {
                TreeBuilder builder(text, open, played, for_drawing_);
                ObjectTree tree = builder.build();
                const std::size_t before = played.size();
                if (!whole) played.merge(builder.played_instances(tree));
                if (played.size() == before) return tree;
            }
        });
}

}  // namespace animstep
