#include <algorithm>
#include <animstep/project/godot/scene.hpp>

namespace animstep::godot {

bool BoundTrack::moves_its_node() const {
    return is_among("*_3d, *transform", track->type) ||
           (!fires() &&
            is_among("position, translation, rotation, rotation_degrees, quaternion, scale, skew, transform, "
                     "basis, rect_position, rect_rotation, rect_scale, global_*, progress, progress_ratio, "
                     "unit_offset",
                     property()));
}

Scene::Scene(const Path& path, const LoadOptions& options, ProjectIndex& project)
    : index(&project),
      resources(load_resource(path, options), options, project.files_for(options)),
      tree(resources),
      scripts(tree, project),
      assets(resources, project),
      catalogue(catalogue_of(tree)) {
    std::set<std::pair<const Section*, std::optional<std::string>>> seen;
    for (const ListedAnimation& listed : catalogue.animations) {
        has_own_animations = has_own_animations || !listed.is_inherited;
        if (!listed.root || !seen.emplace(listed.animation, listed.root).second) continue;
        for (const BoundTrack& each : bind(listed)) {
            if (!each.fires()) keyed[each.path].insert(each.property());
            if (each.moves_its_node()) moved.insert(each.path);
        }
    }
}

std::vector<SavedTrack>& Scene::tracks_of(const Section& animation) {
    const auto known = tracks_.find(&animation);
    return known != tracks_.end() ? known->second : tracks_[&animation] = read_saved_tracks(animation);
}

std::vector<BoundTrack> Scene::bind(const ListedAnimation& listed) {
    std::vector<BoundTrack> bound;
    for (const SavedTrack& track : tracks_of(*listed.animation)) {
        if (track.enabled && (track.opaque || !track.keys.empty()))
            bound.push_back({&track, tree.follow(listed.root.value_or(""), track.node)});
    }
    return bound;
}

bool Scene::keys(const std::string& path, const std::string& property) const {
    return keyed.contains(path) && keyed.at(path).contains(property);
}

std::vector<std::string> Scene::playing_nodes() {
    std::vector<std::string> paths;
    for (const auto& [path, section] : file().nodes) {
        // Looking at an instance opens its scene, which is only worth it if something here may bear on playing.
        const auto may_play = [](const auto& property) {
            return is_among(
                "speed_scale, autoplay, animation, playing, frames, sprite_frames, active, deterministic, "
                "libraries*, anims/*, playback*, blend_times, next/*, root_*, callback_*, process_*, "
                "method_call_mode, tree_root, anim_player, parameters/*, advance_*, audio_max_polyphony",
                property.first);
        };
        const std::string type = section->type();
        if (type.empty() ? std::ranges::none_of(section->properties, may_play) : !type.starts_with("Animat")) continue;
        if (is_mixer(tree.at(path)) || is_among("AnimatedSprite*, AnimationTreePlayer", tree.at(path).type))
            paths.push_back(path);
    }
    return paths;
}

std::optional<std::string> player_of_tree(const std::string& path, SceneTree& tree) {
    const std::string player = value_of(tree.at(path).properties, "anim_player").name();
    const std::string found = tree.follow(path, player);
    return is_mixer(tree.at(found)) ? std::optional(found) : std::nullopt;
}

}  // namespace animstep::godot
