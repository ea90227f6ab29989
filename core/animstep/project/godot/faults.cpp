// What a scene names that isn't there. Such faults are rare, so each is only said where nothing else could explain it.
#include <fmt/format.h>

#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/formats/godot/import_file.hpp>
#include <animstep/formats/godot/sprite_frames.hpp>
#include <animstep/project/godot/scene.hpp>

namespace animstep::godot {
namespace {

/// Godot numbers the names that repeat in a model, and takes suffixes such as "-col" off.
bool may_be_in(const Model& model, const std::string& name) {
    std::string stem = loose_name(name);
    if (model.names.contains(stem)) return true;
    for (const char* suffix :
         {"col", "convcol", "colonly", "convcolonly", "rigid", "navmesh", "occ", "vehicle", "wheel"}) {
        if (model.names.contains(stem + suffix)) return true;
    }
    stem.erase(stem.find_last_not_of("0123456789") + 1);
    return model.names.contains(stem) ||
           is_among("skeleton*, node, bone, mesh, *body3d, collisionshape3d, boneattachment*", stem) ||
           model.names.contains("");
}

/// Whether a node's script adds children to that node itself.
bool adds_children(const Script& script) {
    for (const std::string_view call : {"add_child", "AddChild"}) {
        for (std::size_t at = script.text.find(call, 1); at != std::string::npos; at = script.text.find(call, at + 1)) {
            if (script.text[at - 1] != '.' || std::string_view(script.text).substr(0, at).ends_with("self."))
                return true;
        }
    }
    return false;
}

class FaultFinder {
public:
    FaultFinder(Scene& scene, Content& content) : scene_(&scene), tree_(&scene.tree), content_(&content) {}

    void run() {
        std::set<std::string> clips;
        for (const Sequence& clip : content_->clips) clips.insert(clip.name);
        for (const ListedAnimation& listed : scene_->catalogue.animations) {
            if (!listed.root || !clips.contains(listed.name)) continue;
            clip_ = listed.name;
            for (const BoundTrack& each : scene_->bind(listed)) check_track(each);
        }
        clip_.clear();
        std::vector<const Section*> files = scene_->assets.take_missing();
        for (const Opened* file : scene_->catalogue.missing) files.push_back(file->declared);
        add_missing_files(files, {}, *content_);
        for (const std::string& path : scene_->playing_nodes()) check_player(path);
        for (const Machine& machine : content_->machines) check_machine(machine);
    }

private:
    void add(const Check& check, const std::string& subject, const Location& where, std::string message) {
        if (!said_.emplace(clip_, subject).second) return;
        content_->faults.push_back(
            {.check = check, .subject = subject, .message = std::move(message), .where = where, .clip = clip_});
    }

    bool may_be_made_by_a_script(const std::string& path) {
        std::string missing = path;
        while (!missing.empty() && !tree_->at(parent_of(missing)).is_made) missing = parent_of(missing);
        const std::string parent = parent_of(missing);
        const std::string& name = tree_->at(parent).name;
        const std::vector<std::string> signs{name + ".add_child", name + "\").add_child", name + ".AddChild",
                                             "name = \"" + tree_->at(missing).name + "\""};
        return scene_->scripts.mention(parent, signs) ||
               std::ranges::any_of(scene_->scripts.of(parent).scripts,
                                   [](const auto& each) { return adds_children(*each); });
    }

    void check_track(const BoundTrack& bound) {
        const SavedTrack& track = *bound.track;
        if (leaves_scene(bound.path)) return;
        const SceneNode& node = tree_->at(bound.path);
        const Model* model = node.model != nullptr ? node.model->model() : nullptr;
        if (node.unread != nullptr && !node.unread->file && node.unread->declared != nullptr)
            return add_missing_files(std::array{node.unread->declared}, clip_, *content_);
        if (!node.is_made) {
            const bool is_absent =
                node.unread == nullptr || (model != nullptr && model->has_nodes && !may_be_in(*model, node.name));
            if (is_absent && !may_be_made_by_a_script(bound.path))
                add(checks::missing_target, bound.path, track.where,
                    fmt::format("a track names the node {}, which the scene doesn't have", quote(bound.path)));
        } else if (track.type == "method") {
            for (const SavedKey& key : track.keys) check_call(bound.path, key, track);
        } else if (track.type == "animation") {
            for (const SavedKey& key : track.keys) check_clip_name(bound.path, key.value.name(), "a key", track.where);
        } else if (track.type == "value" || track.type == "bezier") {
            check_property(bound);
        } else if (is_among("Skeleton3D, Skeleton", node.type) && bound.moves_its_node() && !track.property.empty()) {
            const std::vector<std::string> signs{"add_bone", "AddBone"};
            if (model != nullptr ? may_be_in(*model, track.property) : has_bone(bound.path, track.property)) return;
            if (scene_->scripts.mention(bound.path, signs)) return;
            add(checks::missing_target, bound.path + ":" + track.property, track.where,
                fmt::format("a track names the bone {}, which {} doesn't have", quote(track.property),
                            quote(model != nullptr ? node.model->file_name() : bound.path)));
        }
    }

    bool has_bone(const std::string& skeleton, const std::string& bone) {
        const auto [known, is_new] = bones_.try_emplace(skeleton);
        if (!is_new) return known->second.contains(bone);
        for (const auto& [name, property] : tree_->at(skeleton).properties) {
            if (name.ends_with("/name")) known->second.insert(property.value().name());
        }
        return known->second.contains(bone);
    }

    /// Whether all that could give the node a member was read, and none does.
    bool lacks(const std::string& path, const std::string& name, std::set<std::string> Script::*members) {
        const SceneNode& node = tree_->at(path);
        if (!is_known_class(node.type) || node.is_inside_model) return false;
        const ScriptChain& chain = scene_->scripts.of(path);
        // A scene that inherits or instances this one may give its root a script, or one that extends this.
        if (!chain.is_whole || (path.empty() && chain.scripts.empty())) return false;
        const bool may_have = std::ranges::any_of(chain.scripts, [&](const auto& script) {
            return ((*script).*members).contains(name) ||
                   (members == &Script::variables && script->methods.contains("_set"));
        });
        const std::vector<std::string> signs{"set_script("};
        return !may_have && !scene_->scripts.mention(path, signs) &&
               !(chain.file && scene_->index->is_in_an_heir(*chain.file, name, *scene_->resources.options().source));
    }

    void check_call(const std::string& path, const SavedKey& key, const SavedTrack& track) {
        const std::string method = key.value.find("method")->name();
        if (method.empty() || is_engine_method(method) || !lacks(path, method, &Script::methods)) return;
        add(checks::missing_receiver, method, {track.where.file, key.value.line},
            fmt::format("a key calls {}, which no script on {} has", quote(method), quote(tree_->at(path).name)));
    }

    void check_property(const BoundTrack& bound) {
        const std::string name = bound.property();
        const SceneNode& node = tree_->at(bound.path);
        if (name == "animation" && node.type.starts_with("AnimatedSprite")) {
            for (const SavedKey& key : bound.track->keys)
                check_sprite_name(bound.path, key.value.name(), "a key", bound.track->where);
        }
        // One that the scene saves was a property when it was saved, perhaps of a later Godot than we know.
        if (name.empty() || contains(name, "/") || is_engine_property(name) ||
            (node.properties.contains(name) && !node.properties.contains("script")))
            return;
        if (!lacks(bound.path, name, &Script::variables)) return;
        add(checks::missing_target, bound.path + ":" + name, bound.track->where,
            fmt::format("a track sets {}, which neither {} nor its scripts have", quote(name), quote(node.name)));
    }

    /// Nothing if the player may have clips that we don't know.
    const std::optional<std::set<std::string>>& clips_of(const std::string& path) {
        const auto [entry, is_new] = players_.try_emplace(path);
        if (!is_new || !is_mixer(tree_->at(path))) return entry->second;
        std::set<std::string> names;
        for (const Library& library : libraries_of(tree_->at(path), scene_->resources)) {
            const Model* model = library.model != nullptr ? library.model->model() : nullptr;
            if (!library.missing.empty() || (model != nullptr && (!model->clips || !model->has_clip_names)))
                return entry->second;
            for (const auto& animation : library.animations) names.insert(library.full_name(animation.first));
            for (const Sequence& clip : model != nullptr ? *model->clips : std::vector<Sequence>{})
                names.insert("~" + loose_name(library.full_name(clip.name)));
        }
        // One with none is waiting for a scene that inherits this one, or for a script.
        const std::vector<std::string> signs{"add_animation", "AddAnimation", "rename_animation"};
        if (!names.empty() && !scene_->scripts.mention(path, signs)) entry->second = std::move(names);
        return entry->second;
    }

    void check_clip_name(const std::string& player, const std::string& name, const std::string& user,
                         const Location& where) {
        if (name.empty() || name == "[stop]" || name == "RESET") return;
        const auto& names = clips_of(player);
        if (!names || names->contains(name) || names->contains("~" + loose_name(name))) return;
        add(checks::missing_reference, name, where,
            fmt::format("{} names the animation {}, which {} doesn't have", user, quote(name),
                        quote(tree_->at(player).name)));
    }

    void check_sprite_name(const std::string& path, const std::string& name, const char* user, const Location& where) {
        const Property* property = frames_property(tree_->at(path));
        const Section* frames =
            property == nullptr ? nullptr : scene_->resources.resource(property->value(), *property->file);
        if (name.empty() || frames == nullptr || scene_->keys(path, "sprite_frames") || scene_->keys(path, "frames"))
            return;
        const std::vector<std::string> signs{"frames =", "frames=", "set_sprite_frames", "add_animation",
                                             "AddAnimation"};
        if (std::ranges::count(sprite_animation_names(*frames), name) > 0 || scene_->scripts.mention(path, signs))
            return;
        add(checks::missing_reference, name, where,
            fmt::format("{} names the animation {}, which the SpriteFrames of {} don't have", user, quote(name),
                        quote(tree_->at(path).name)));
    }

    void check_player(const std::string& path) {
        const SceneNode& node = tree_->at(path);
        for (const auto& [name, property] : node.properties) {
            if (name != "autoplay" && !name.starts_with("next/")) continue;
            const char* user = name == "autoplay" ? "autoplay" : "the queue";
            is_mixer(node) ? check_clip_name(path, property.value().name(), user, property.where())
                           : check_sprite_name(path, property.value().name(), user, property.where());
        }
    }

    void check_machine(const Machine& machine) {
        const std::string path = machine.name == "." ? "" : machine.name;
        if (!scene_->file().nodes.contains(path)) return;
        const std::optional<std::string> player = player_of_tree(path, *tree_);
        const std::string user = "the tree " + quote(tree_->at(path).name);
        for (const std::string& name : player ? clip_names_in(machine) : std::set<std::string>{})
            check_clip_name(player.value_or(""), name, user, scene_->file().nodes.at(path)->where());
    }

    Scene* scene_;
    SceneTree* tree_;
    Content* content_;
    std::string clip_;
    std::set<std::pair<std::string, std::string>> said_;
    std::map<std::string, std::optional<std::set<std::string>>> players_;
    std::map<std::string, std::set<std::string>> bones_;
};

}  // namespace

void add_missing_files(std::span<const Section* const> ext_resources, const std::string& clip, Content& content) {
    std::set<std::string> said;
    for (auto fault = content.faults.rbegin(); fault != content.faults.rend() && fault->clip == clip; ++fault)
        said.insert(fault->subject);
    for (const Section* file : ext_resources) {
        const std::string path = file->attribute("path");
        const std::string name = path.substr(path.rfind('/') + 1);
        // Godot makes its cache, and add-ons are often fetched apart from the project.
        if (is_among("res://.godot/*, res://.import/*, res://addons/*, *::*", path) || !said.insert(name).second)
            continue;
        content.faults.push_back({.check = checks::missing_reference,
                                  .subject = name,
                                  .message = fmt::format("the file {} is missing, and none has its uid", quote(path)),
                                  .where = file->where(),
                                  .clip = clip});
    }
}

void add_scene_faults(Scene& scene, Content& content) { FaultFinder(scene, content).run(); }

}  // namespace animstep::godot
