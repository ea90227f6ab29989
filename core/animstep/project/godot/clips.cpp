// A scene's clips, each with only what it depends on: the nodes that its tracks name, and what those that it moves
// carry.
#include <fmt/format.h>
#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/formats/godot/clip_list.hpp>
#include <animstep/formats/godot/sprite_frames.hpp>
#include <animstep/project/godot/scene.hpp>

namespace animstep::godot {
namespace {

constexpr std::string_view placing_properties =
    "position, translation, rotation*, quaternion, scale, skew, transform, visible, top_level, rect_*, offset_*, "
    "margin_*, bone_name, bones/*";

class Dependencies {
public:
    Dependencies(Scene& scene, const ListedAnimation& listed) : tree_(&scene.tree) {
        SceneTree& tree = scene.tree;
        const bool is_in_scene = listed.root.has_value();
        std::set<std::string> moved;
        for (const BoundTrack& each : scene.bind(listed)) {
            if (each.moves_its_node()) moved.insert(each.path);
            // Whoever instances a scene places its root.
            const bool has_place = is_in_scene && !each.fires() && !each.path.empty() && tree.at(each.path).is_made &&
                                   !is_placeless(tree.at(each.path));
            if (has_place) paths.insert(each.path);
            if (has_place || each.moves_its_node() || each.property() == "visible") named_.insert(each.path);
        }
        if (!is_in_scene) return;
        for (const std::string& path : moved) {
            if (!is_below(path, moved)) add_carried(path);
        }
        // What another clip moves still carries this one's nodes.
        for (std::string path : std::set(named_)) {
            while (!path.empty()) {
                if (path = parent_of(path); scene.moved.contains(path)) named_.insert(path);
            }
        }
        for (const std::string& path : named_) {
            if (!is_below(path, named_)) tops.insert(top_of(path));
        }
    }

    std::set<std::string> paths;  ///< that are entities even if no track moves them
    std::set<std::string> tops;

    /// Whether the node only comes along, and is no hitbox.
    [[nodiscard]] bool is_passenger(const std::string& path) const {
        if (path.empty()) return true;  // no path has the root's name
        const auto below = named_.lower_bound(path + "/");
        return paths.contains(path) && !named_.contains(path) &&
               (below == named_.end() || !below->starts_with(path + "/")) &&
               !is_among("Area*, Collision*", tree_->at(path).type);
    }

private:
    static bool is_below(std::string path, const std::set<std::string>& others) {
        while (!path.empty() && !others.contains(parent_of(path))) path = parent_of(path);
        return !path.empty();
    }

    /// A model's own hierarchy is part of its rig, with its scale and its axes.
    std::string top_of(std::string path) {
        while (tree_->at(path).is_inside_model && tree_->at(parent_of(path)).is_inside_model) path = parent_of(path);
        return path;
    }

    /// Whether a node's saved place is where it is within its parent.
    bool is_carried(const std::string& path, const std::string& carrier) {
        for (std::string each = path; each != carrier; each = parent_of(each)) {
            if (starts_afresh(tree_->at(each)) || tree_->at(parent_of(each)).type.ends_with("Container")) return false;
        }
        return true;
    }

    /// Of an instanced scene, only the hitboxes count. The rest is that scene's own affair.
    void add_hitboxes(const std::string& instance, const std::string& carrier) {
        for (const std::string& path : tree_->instanced_paths(instance)) {
            const bool is_shape = tree_->at(path).type.starts_with("Collision");
            if (is_shape && tree_->at(parent_of(path)).type.starts_with("Area") && is_carried(path, carrier))
                paths.insert(path);
        }
    }

    void add_carried(const std::string& carrier) {
        const std::vector<std::string>& own = tree_->own_paths();
        const std::string start = carrier.empty() ? "" : carrier + "/";
        add_hitboxes(carrier, carrier);
        for (auto each = std::ranges::lower_bound(own, start); each != own.end() && each->starts_with(start); ++each) {
            const SceneNode& node = tree_->at(*each);
            // An instance's inner nodes are listed for any override, and most of those don't place them.
            const bool is_only_overridden = tree_->is_overridden(*each) && !tree_->sets(*each, placing_properties);
            if (each->empty() || is_only_overridden || node.is_inside_model || !is_carried(*each, carrier)) continue;
            paths.insert(*each);
            add_hitboxes(*each, carrier);
        }
    }

    SceneTree* tree_;
    std::set<std::string> named_;
};

/// Whether the file adds or places any of the nodes, and so makes an inherited clip its own.
bool touches(const ResourceFile& file, const std::set<std::string>& paths) {
    return std::ranges::any_of(paths, [&](const std::string& path) {
        const auto node = file.nodes.find(path);
        return node != file.nodes.end() && std::ranges::any_of(node->second->properties, [](const auto& property) {
                   return is_among(placing_properties, property.first);
               });
    });
}

/// A track that holds its node at rest changes no pose, but it undoes what other clips did, and trees blend from it.
/// Whatever else the Animation has that we don't know is listed too.
void list_tracks(const Section& animation, Sequence& clip) {
    constexpr std::string_view known =
        "*/type, */imported, */enabled, */path, */interp, */loop_wrap, */keys, */compressed_track, length, loop, "
        "loop_mode, markers, _compression, step, capture_included, resource_*, script, metadata/*, __meta__";
    DataBuilder data;
    for (const auto& [name, property] : animation.properties) {
        if (is_among(known, name) || (name.ends_with("/use_blend") && property.value().number != 0)) continue;
        const std::size_t last = name.rfind('/') + 1;
        const std::string track = value_of(animation.properties, name.substr(0, last) + "path").name();
        data.add({"", track.empty() ? name : name.substr(last) + " of " + track},
                 {spell(property.value(), *property.file)});
    }
    for (const Track& track : clip.tracks) {
        if (has_target(track.kind))
            data.add({clip.entities.read()[track.target].id, fmt::format("{} track", to_string(track.kind))},
                     {"keyed"});
    }
    clip.data["Godot tracks"] = data.finish();
}

void add_sprites(Scene& scene, SceneryReader& scenery, Content& content) {
    const std::size_t first = content.clips.size();
    std::vector<std::vector<const Section*>> missing;
    const auto namer_for = [&](References& references) {
        missing.push_back(scene.assets.take_missing());  // the last clip's
        return scene.assets.namer(references);
    };
    // Those in another file are tested there.
    std::vector<ListedFrames> own = scene.catalogue.sprite_frames;
    std::erase_if(own, [&](const ListedFrames& each) { return each.frames->file != &scene.file(); });
    add_sprite_clips(own, scene.resources.options(), namer_for, scenery, content.clips);
    missing.push_back(scene.assets.take_missing());
    for (std::size_t i = first; i < content.clips.size(); ++i) {
        Sequence& clip = content.clips[i];
        add_missing_files(missing[i - first + 1], clip.name, content);
        // It is the same animation whichever node shows it.
        for (const Track& track : clip.tracks)
            clip.references[track.name] = {"the sprite's " + track.name.substr(track.name.rfind(':') + 1)};
    }
}

}  // namespace

void add_dependent_clips(Scene& scene, Content& content) {
    const std::vector<ListedAnimation>& animations = scene.catalogue.animations;
    forget_previews(scene);
    // An inherited clip is tested with the scene that it comes from, unless this one changes it.
    const bool is_changed = scene.has_own_animations || std::ranges::any_of(animations, [&](const auto& listed) {
                                return touches(scene.file(), Dependencies(scene, listed).paths);
                            });
    SceneryReader scenery(scene.tree, content.diagnostics);
    ClipList list(scene.tree, scene.catalogue, scenery);
    std::vector<EntityPaths> entities;
    for (const ListedAnimation& listed : std::span(animations).first(is_changed ? animations.size() : 0)) {
        const Dependencies needs(scene, listed);
        RigBuilder rig(scene.tree, needs.tops);
        for (const std::string& path : needs.paths) rig.node(path);
        References references;
        std::vector<SavedTrack>& tracks = scene.tracks_of(*listed.animation);
        const ResourceNamer namer = scene.assets.namer(references);
        for (SavedTrack& track : tracks) track.namer = namer;
        Sequence& clip = content.clips.emplace_back(list.build(listed, tracks, rig));
        for (SavedTrack& track : tracks) track.namer = nullptr;
        clip.references = std::move(references);
        if (listed.root) clip.settings["library"] = listed.library.empty() ? "[Global]" : listed.library;
        // A player calls it by its key, so its own name is only a label.
        if (listed.animation == scene.file().resource) clip.id = "the resource";
        list_tracks(*listed.animation, clip);
        for (const auto& [path, entity] : rig.by_path()) clip.entities[entity].is_passenger = needs.is_passenger(path);
        add_missing_files(scene.assets.take_missing(), clip.name, content);
        entities.push_back(listed.root ? rig.by_path() : EntityPaths{});
    }
    undo_previews(content.clips, entities, scene.tree);
    add_sprites(scene, scenery, content);
    finish_clips(content);
}

}  // namespace animstep::godot
