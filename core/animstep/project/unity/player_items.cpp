#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/project/unity/player_items.hpp>
#include <animstep/sequence/references.hpp>

namespace animstep {
namespace {

constexpr std::array player_words{
    FieldWords{"m_Enabled", "Enabled", off_or_on, "1"},
    FieldWords{"m_Controller", "Controller"},
    FieldWords{"m_Avatar", "Avatar"},
    FieldWords{"m_ApplyRootMotion", "Apply Root Motion", off_or_on},
    FieldWords{"m_UpdateMode", "Update Mode", "Normal,Animate Physics,Unscaled Time"},
    FieldWords{"m_CullingMode", "Culling Mode", "Always Animate,Cull Update Transforms,Cull Completely"},
    FieldWords{"m_KeepAnimatorControllerStateOnDisable", "Keep State On Disable", off_or_on},
    FieldWords{"m_KeepAnimatorStateOnDisable", "Keep State On Disable", off_or_on},
    FieldWords{"m_HasTransformHierarchy", "Transform Hierarchy", off_or_on, "1"},
    FieldWords{"m_AllowConstantClipSamplingOptimization", "Constant Clip Optimization", off_or_on, "1"},
    FieldWords{"m_Animation", "default clip"},
    FieldWords{"m_PlayAutomatically", "Play Automatically", off_or_on, "1"},
    FieldWords{"m_AnimatePhysics", "Animate Physics", off_or_on},
    FieldWords{"m_PlayableAsset", "Playable"},
    FieldWords{"m_InitialState", "Play On Awake", off_or_on, "1"},
    FieldWords{"m_InitialTime", "Initial Time"},
    FieldWords{"m_DirectorUpdateMode", "Update Method", "DSP Clock,Game Time,Unscaled Game Time,Manual", "1"},
};

SetupItem player_item(const ObjectTree& tree, std::size_t object, const UnityComponent& player,
                      const NameAsset& name_asset) {
    const char* kind = player.class_id == unity_class::animator    ? "Animator"
                       : player.class_id == unity_class::animation ? "Animation"
                                                                   : "Playable Director";
    SetupItem item{.kind = fmt::format("{}{} on", kind, player.is_own ? "" : " override"),
                   .name = tree.path_of(object),
                   .ids = {std::to_string(player.id)},
                   .presence = Presence::placed,
                   .object = std::to_string(tree.objects[object].placed_as)};
    UnityFields fields = player.is_own ? player.fields : player.overrides;
    const auto binds = std::erase_if(fields, [](const auto& field) {
        return field.first.starts_with("m_SceneBindings") || field.first.starts_with("m_ExposedReferences");
    });
    // Unity 2023 split this off the update mode, and sets it to match.
    if (player.class_id == unity_class::animator && fields.contains("m_UpdateMode") &&
        fields.contains("m_AnimatePhysics") && fields.at("m_UpdateMode") == fields.at("m_AnimatePhysics"))
        fields.erase("m_AnimatePhysics");
    // An override says something even where it sets the usual value.
    std::vector words(player_words.begin(), player_words.end());
    for (FieldWords& row : words) row.usual = player.is_own ? row.usual : "";
    item.fields = as_settings(fields, words, {name_asset, "the " + item.label(), player.line});
    if (const UnityRef& source = tree.objects[object].unread_source; !source.is_none() && !item.fields.empty())
        item.fields["prefab"] = name_asset(source, "the " + item.label(), player.line);
    if (binds > 0 && !player.is_own) item.fields["Bindings"] = "its own";
    return item;
}

std::string lanes_text(std::span<const float> lanes) {
    std::string text;
    for (const float lane : lanes) text += (text.empty() ? "" : " ") + trimmed_decimals(lane + 0.0, 6);
    return text;
}

using AllNeeds = std::vector<std::shared_ptr<const ClipNeeds>>;

/// The object at the path. If there is none, the deepest on the way and the name that it lacks.
std::pair<std::size_t, std::string_view> follow_path(const ObjectTree& tree, std::size_t object,
                                                     std::string_view path) {
    for (const std::string_view name : path.empty() ? std::vector<std::string_view>{} : split(path, '/')) {
        const std::size_t child = tree.child_named(object, name);
        if (child == no_object) return {object, name.empty() ? "/" : name};
        object = child;
    }
    return {object, {}};
}

/// Whether what the clips write to and call is there. `only_lost_here` keeps just what this file's overrides take away.
Settings binding_fields(const ObjectTree& tree, std::size_t root, const AllNeeds& all, bool only_lost_here,
                        UnityScripts& scripts, Source& user) {
    Settings fields;
    const auto add = [&](const std::string& what, bool is_there, bool is_lost_here) {
        if (!only_lost_here || (!is_there && is_lost_here)) fields[what] = is_there ? "there" : "missing";
    };
    const auto add_component = [&](const std::string& what, const GameObject& object, const auto& is_it) {
        const auto has = [&](bool UnityComponent::*flag, bool value) {
            return std::ranges::any_of(object.components,
                                       [&](const UnityComponent& each) { return each.*flag == value && is_it(each); });
        };
        add(what, has(&UnityComponent::is_removed, false), has(&UnityComponent::is_removed_here, true));
    };
    for (const auto& needs : all) {
        for (const CurveTarget& target : needs->targets) {
            const auto [found, lacked] = follow_path(tree, root, target.path);
            const GameObject& object = tree.objects[found];
            if (!target.path.empty())
                add("keyed object " + target.path, lacked.empty(), std::ranges::count(object.lost_here, lacked) > 0);
            const std::string_view component = unity_class_name(target.class_id);
            if (!lacked.empty() || object.is_of_model || component.empty() || component.ends_with("Transform"))
                continue;
            add_component(fmt::format("keyed {}{}", component, target.path.empty() ? "" : " on " + target.path), object,
                          [&](const UnityComponent& each) { return each.class_id == target.class_id; });
        }
        for (const std::string& method : needs->methods) {
            add_component("receiver of " + method, tree.objects[root], [&](const UnityComponent& each) {
                return each.class_id == unity_class::script && scripts.of(each.script, user)->methods.contains(method);
            });
        }
    }
    return fields;
}

/// A bone is an object that a clip moves, one that leads to such, or one that a turning bone swings. Its rest pose
/// shows in each clip that doesn't key it.
void add_rest_poses(const ObjectTree& tree, std::size_t root, const UnityComponent& player, const AllNeeds& all,
                    Setup& setup) {
    std::map<std::size_t, std::map<std::string, std::set<const ClipNeeds*>>> keyed;  // by object and part
    for (const auto& needs : all) {
        for (const CurveTarget& target : needs->targets) {
            const auto [object, lacked] = follow_path(tree, root, target.path);
            if (target.class_id == unity_class::transform && lacked.empty() && object != root)
                keyed[object][target.attribute].insert(needs.get());
        }
    }
    std::set<std::size_t> bones;
    std::set<std::size_t> swung;
    for (const std::size_t object : keyed.empty() ? std::vector<std::size_t>{} : tree.under(root)) {
        const bool is_carried = swung.contains(tree.objects[object].parent);
        if (is_carried || (keyed.contains(object) && keyed.at(object).contains("rotation"))) swung.insert(object);
        if (!is_carried && !keyed.contains(object)) continue;
        for (std::size_t above = object; above != root && bones.insert(above).second;)
            above = tree.objects[above].parent;
    }
    const std::size_t start = tree.path_of(root).size();
    const auto known = std::ranges::count(all, false, &ClipNeeds::is_of_model);
    for (const std::size_t bone : bones) {
        if (!tree.objects[bone].has(unity_class::transform) || tree.objects[bone].has(unity_class::animator)) continue;
        Transform rest = tree.objects[bone].rest;
        if (rest.rotation.w < 0) rest.rotation = -rest.rotation;
        const std::array<float, transform_lanes> lanes = write_lanes(rest);
        const std::string path = tree.path_of(bone);
        SetupItem item{.kind = "bone",
                       .name = path,
                       .fields = {{"position", lanes_text(std::span(lanes).subspan(position_lane, 3))},
                                  {"rotation", lanes_text(std::span(lanes).subspan(rotation_lane, 4))},
                                  {"scale", lanes_text(std::span(lanes).subspan(scale_lane, 3))}},
                       .ids = {std::to_string(player.id) + path.substr(std::min(start, path.size()))},
                       .presence = Presence::incidental};
        for (const auto& [part, clips] : keyed[bone]) {
            if (std::ssize(clips) == known) item.fields.erase(part);
        }
        // Of two with one name, nothing tells which is which.
        const auto& siblings = tree.objects[tree.objects[bone].parent].children;
        const auto is_namesake = [&](std::size_t other) { return tree.objects[other].name == tree.objects[bone].name; };
        if (!item.fields.empty() && (siblings.size() > 1000 || std::ranges::count_if(siblings, is_namesake) == 1))
            setup.items.push_back(std::move(item));
    }
}

void add_bindings(const ObjectTree& tree, const SetupItem& owner, const UnityComponent& director, Setup& setup) {
    for (const auto& [track, object] : bindings_of(director)) {
        const std::string bound =
            object == no_object
                ? "nothing"
                : add_reference(setup.references, tree.path_of(object),
                                {tree.path_of(object), fmt::format("{}/{}", tree.objects[object].placed_as,
                                                                   tree.objects[object].components.empty()
                                                                       ? 0
                                                                       : tree.objects[object].components[0].id)});
        setup.items.push_back({"track played by",
                               owner.name,
                               {{"binding", bound}},
                               {fmt::format("{}/{}", director.id, track.id)},
                               "",
                               Presence::incidental});
    }
}

}  // namespace

void add_player_items(const ObjectTree& tree, UnityPlayers& players, UnityScripts& scripts, const NameAsset& name_asset,
                      Source& user, Setup& setup) {
    std::set<FileId> altered;  // the instances that lose an object or a component here
    for (const GameObject& object : tree.objects) {
        if (!object.lost_here.empty() || std::ranges::any_of(object.components, &UnityComponent::is_removed_here))
            altered.insert(object.placed_as);
    }
    for (std::size_t object = 0; object < tree.objects.size(); ++object) {
        for (const UnityComponent& player : tree.objects[object].components) {
            if (!player.is_player() || tree.objects[object].is_removed) continue;
            const bool picks_clips = player.is_own || player.overrides.contains("m_Controller");
            const bool is_altered = !picks_clips && altered.contains(tree.objects[object].placed_as);
            AllNeeds all;
            for (const UnityRef& clip :
                 picks_clips || is_altered ? players.clips_of(player, user) : std::set<UnityRef>{}) {
                auto needs = players.needs_of(clip, user);
                if (!needs->targets.empty() || !needs->methods.empty()) all.push_back(std::move(needs));
            }
            SetupItem item = player_item(tree, object, player, name_asset);
            if (is_altered) item.fields.merge(binding_fields(tree, object, all, true, scripts, user));
            if (item.fields.empty()) continue;
            setup.items.push_back(item);
            add_bindings(tree, item, player, setup);
            if (!picks_clips || all.empty()) continue;
            add_rest_poses(tree, object, player, all, setup);
            setup.items.push_back({"clips on", item.name, binding_fields(tree, object, all, false, scripts, user),
                                   item.ids, "", Presence::incidental});
        }
    }
    for (const FileId object : setup.items.empty() ? std::set<FileId>{} : tree.placed)
        setup.objects.insert(std::to_string(object));
}

}  // namespace animstep
