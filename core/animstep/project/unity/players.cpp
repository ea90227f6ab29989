#include <algorithm>
#include <animstep/formats/data_builder.hpp>
#include <animstep/formats/unity/controller.hpp>
#include <animstep/formats/unity/timeline.hpp>
#include <animstep/project/unity/players.hpp>

namespace animstep {
namespace {

UnityRef reference_at(const UnityComponent& player, const std::string& field) {
    const auto found = player.fields.find(field);
    return found == player.fields.end() ? UnityRef{} : found->second.reference.value_or(UnityRef{});
}

ClipNeeds needs_in_model(const SubAssets& model, FileId clip) {
    const auto name = model.names.find(clip);
    if (name == model.names.end() || !model.methods.contains(name->second)) return {};
    return {.methods = model.methods.at(name->second), .is_of_model = true};
}

}  // namespace

std::vector<std::pair<UnityRef, std::size_t>> bindings_of(const UnityComponent& director) {
    std::vector<std::pair<UnityRef, std::size_t>> bindings;
    for (const auto& [field, object] : director.links) {
        if (!field.starts_with("m_SceneBindings") || !field.ends_with(".value")) continue;
        const UnityRef track = reference_at(director, field.substr(0, field.rfind('.')) + ".key");
        if (track.guid == reference_at(director, "m_PlayableAsset").guid) bindings.emplace_back(track, object);
    }
    return bindings;
}

std::shared_ptr<const UnityPlayers::Played> UnityPlayers::played_by(const UnityRef& asset, Source& user,
                                                                    std::size_t depth) {
    return played_.get(
        fmt::format("{} {}", asset.guid, depth), index_->root().source, user,
        [&](const std::shared_ptr<Source>& source) {
            Played played;
            const std::string name = index_->file_of(asset.guid, *source);
            if (name.empty() || depth > limits::source_depth) return played;
            const auto add = [&](FileId track, UnityRef each) {
                if (each.guid.empty()) each.guid = asset.guid;
                played.emplace(track, std::move(each));
            };
            try {
                UnityFile file(index_->read(name, *source), name);
                if (const UnityObject* controller = file.first_of(unity_class::controller)) {
                    std::ignore = read_controller(file, *controller,
                                                  [&](const UnityRef& each, const std::string&, std::uint32_t) {
                                                      add(0, each);
                                                      return "";
                                                  });
                } else if (const UnityObject* object = file.first_of(unity_class::override_controller)) {
                    const Node fields = file.fields(*object);
                    const std::vector<ClipOverride> overrides = read_overrides(fields);
                    for (const ClipOverride& each : overrides) add(0, each.replacement);
                    const auto base = played_by(reference_under(fields, "m_Controller"), *source, depth + 1);
                    for (const auto& [track, clip] : *base) {
                        if (std::ranges::count(overrides, clip, &ClipOverride::original) == 0) add(0, clip);
                    }
                } else {
                    const NameAsset nameless = [](const UnityRef&, const std::string&, std::uint32_t) { return ""; };
                    for (const auto& [track, each] : read_timeline(file, nameless).played) add(track, each);
                }
            } catch (const Error&) {
                played.clear();  // its own case says what is wrong with it
            }
            return played;
        });
}

std::set<UnityRef> UnityPlayers::clips_of(const UnityComponent& player, Source& user) {
    std::set<UnityRef> clips;
    if (player.class_id == unity_class::animator) {
        const auto played = played_by(reference_at(player, "m_Controller"), user);
        for (const auto& [track, clip] : *played) clips.insert(clip);
    }
    for (const auto& [field, value] : player.fields) {
        if (player.class_id == unity_class::animation && field.starts_with("m_Animation") && value.reference)
            clips.insert(*value.reference);
    }
    return clips;
}

std::vector<std::size_t> UnityPlayers::stages_in(const ObjectTree& tree,
                                                 const std::function<bool(const UnityRef&)>& is_it, Source& user) {
    std::vector<std::size_t> stages;
    std::map<UnityRef, bool> controllers;  // a scene may have a thousand Animators with one
    for (std::size_t object = 0; object < tree.objects.size(); ++object) {
        for (const UnityComponent& player : tree.objects[object].components) {
            if (!player.is_player() || player.is_removed || tree.objects[object].is_removed) continue;
            const auto [plays, is_new] = controllers.try_emplace(reference_at(player, "m_Controller"));
            if (is_new || plays->first.is_none()) plays->second = std::ranges::any_of(clips_of(player, user), is_it);
            if (plays->second) stages.push_back(object);
            for (const auto& [track, bound] : bindings_of(player)) {
                const auto played = played_by(track, user);
                const auto [first, end] = played->equal_range(track.id);
                if (bound != no_object && std::any_of(first, end, [&](const auto& each) { return is_it(each.second); }))
                    stages.push_back(bound);
            }
        }
    }
    return stages;
}

void UnityPlayers::visit_stages(const std::string& guid, const std::function<bool(FileId clip)>& is_it, Source& user,
                                const std::function<bool(const ClipStage&)>& visit) {
    const auto is_the_clip = [&](const UnityRef& clip) { return clip.guid == guid && is_it(clip.id); };
    std::vector guids{guid};
    std::set<std::string> seen;
    std::vector<std::string> scenes;
    const auto visit_file = [&](const std::string& file) {
        std::shared_ptr<const ObjectTree> tree;
        try {
            tree = trees_.of(file, user);
        } catch (const Error&) {
            // It may have all that the clip needs.
            return visit({file, std::make_shared<ObjectTree>(ObjectTree{{{.is_open = true}}})});
        }
        return std::ranges::all_of(stages_in(*tree, is_the_clip, user), [&](std::size_t object) {
            return visit({file, tree, object});
        });
    };
    for (std::size_t next = 0; next < guids.size(); ++next) {
        for (const std::string& file : index_->users_of(guids[next], user)) {
            if (!seen.insert(file).second) continue;
            if (extension_of(file) == ".unity") {
                scenes.push_back(file);
                continue;
            }
            if (is_prefab_or_scene(file) && !visit_file(file)) return;
            guids.push_back(index_->guid_of(file, user));
        }
    }
    std::ignore = std::ranges::all_of(scenes, visit_file);
}

std::shared_ptr<const ClipNeeds> UnityPlayers::needs_of(const UnityRef& clip, Source& user) {
    return needs_.get(clip.text(), index_->root().source, user, [&](const std::shared_ptr<Source>& source) {
        constexpr std::array<std::string_view, 5> unread{"curve", "m_EditorCurves", "m_EulerEditorCurves",
                                                         "m_ClipBindingConstant", "m_MuscleClip"};
        const std::string name = index_->file_of(clip.guid, *source, AssetKind::animation);
        const std::string model = name.empty() ? index_->file_of(clip.guid, *source, AssetKind::prefab_or_model) : "";
        if (extension_of(model) == ".fbx") return needs_in_model(*index_->sub_assets(model, *source), clip.id);
        if (!is_among(".anim, .controller", extension_of(name))) return ClipNeeds{};
        try {
            UnityFile file(index_->read(name, *source), name);
            const UnityObject* object = file.find(clip.id);
            if (object == nullptr || object->class_id != unity_class::clip) return ClipNeeds{};
            const Node fields = file.fields(*object, unread);
            ClipNeeds needs{curve_targets(fields)};
            for (const Node& event : listed(fields, "m_Events"))
                needs.methods.insert(text_under(event, "functionName"));
            return needs;
        } catch (const Error&) {
            return ClipNeeds{};  // its own case says what is wrong with it
        }
    });
}

}  // namespace animstep
