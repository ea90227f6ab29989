// The settings of a scene's players, trees and animated sprites, in the inspector's words.
#include <fmt/format.h>
#include <algorithm>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/godot/sprite_frames.hpp>
#include <animstep/project/godot/fields.hpp>
#include <animstep/project/godot/scene.hpp>
#include <animstep/sequence/references.hpp>

namespace animstep::godot {
namespace {

struct MixerSetting {
    std::string_view field;
    std::string_view properties;  // as each version has called it
    std::string_view usual;
    std::string_view usual_in_a_tree = usual;
    std::string_view choices = {};  // the words for 0, 1 and so on
};

constexpr std::array<MixerSetting, 10> mixer_settings{{
    {"Deterministic setting", "deterministic", "off", "on"},
    {"root motion track", "root_motion_track", "none"},
    {"Root Motion Local setting", "root_motion_local", "off"},
    {"process callback mode", "callback_mode_process, playback_process_mode, process_callback", "Idle", "Idle",
     "Physics,Idle,Manual"},
    {"method callback mode", "callback_mode_method, method_call_mode", "Deferred", "Deferred", "Deferred,Immediate"},
    {"discrete callback mode", "callback_mode_discrete", "Recessive", "Force Continuous",
     "Dominant,Recessive,Force Continuous"},
    {"default blend time", "playback_default_blend_time", "0"},
    {"Auto Capture setting", "playback_auto_capture", "on"},
    {"audio max polyphony", "audio_max_polyphony", "32"},
    {"advance expression base node", "advance_expression_base_node", "."},
}};

/// Those that have fields of their own, that the clips and the machine hold, or that only the editor uses.
constexpr std::string_view read_elsewhere =
    "speed_scale, playback_speed, autoplay, active, playback_active, playback/active, blend_times, next/*, root_node, "
    "anim_player, libraries, libraries/*, anims/*, tree_root, parameters/*, reset_on_save, current_animation*, "
    "assigned_animation, movie_quit_on_finish";

class PlayerItems {
public:
    PlayerItems(Scene& scene, Setup& setup)
        : scene_(&scene), setup_(&setup), namer_(scene.assets.namer(setup.references)) {}

    void run() {
        const std::vector<std::string> paths = scene_->playing_nodes();
        const bool is_level = std::ranges::any_of(
            scene_->file().nodes, [](const auto& node) { return is_among("TileMap*, GridMap", node.second->type()); });
        std::map<std::string, int> counts;
        for (const std::string& path : paths) ++counts[scene_->tree.at(path).type];
        for (const std::string& path : paths) {
            const SceneNode& node = scene_->tree.at(path);
            Settings fields = fields_of(path, node);
            Settings start = starting_fields(path, node);
            if (node.inherited) {
                Settings before = fields_of(path, as_inherited(node));
                before.merge(starting_fields(path, as_inherited(node)));
                fields.merge(start);
                // What it is given in their place is listed as clips.
                for (const std::string& name : lost_libraries(node)) fields["library '" + name + "'"] = "none";
                add_override(path, before, fields, *setup_);
                continue;
            }
            if (is_idle(node)) continue;
            const std::vector<std::string> ids = ids_of(path, counts[node.type] == 1);
            const Presence presence = is_mixer(node)                              ? Presence::matters
                                      : is_level && !scene_->keyed.contains(path) ? Presence::scenery
                                                                                  : Presence::placed;
            setup_->items.push_back(
                {kind_of(node), name_of(path), std::move(fields), ids, {}, presence, shown_path(path)});
            if (!start.empty())
                setup_->items.push_back({"node", name_of(path), std::move(start), ids, {}, Presence::incidental});
        }
    }

private:
    static std::string kind_of(const SceneNode& node) {
        return node.type == "AnimationPlayer" ? "player" : node.type.starts_with("AnimationTree") ? "tree" : "sprite";
    }

    std::string name_of(const std::string& path) { return path.empty() ? scene_->tree.at(path).name : path; }

    /// By which it is still known under another name or parent.
    std::vector<std::string> ids_of(const std::string& path, bool is_only) {
        std::vector<std::string> ids;
        if (const std::string id = scene_->file().nodes.at(path)->attribute("unique_id"); !id.empty())
            ids.push_back(id);
        if (is_only) ids.push_back("the only " + scene_->tree.at(path).type);
        return ids;
    }

    std::set<std::string> lost_libraries(const SceneNode& node) {
        std::set<std::string> lost;
        const auto has_clips = [](const Library& library) {
            return library.model != nullptr || !library.animations.empty();
        };
        for (const Library& library : libraries_of(as_inherited(node), scene_->resources)) {
            if (has_clips(library)) lost.insert(library.name);
        }
        for (const Library& library : libraries_of(node, scene_->resources)) {
            if (has_clips(library)) lost.erase(library.name);
        }
        return lost;
    }

    /// It has nothing to play, and no setting.
    static bool is_idle(const SceneNode& node) {
        if (node.type.starts_with("AnimatedSprite"))
            return frames_property(node) == nullptr && !node.properties.contains("speed_scale");
        return std::ranges::all_of(node.properties,
                                   [](const auto& each) { return is_among("script, meta*", each.first); });
    }

    std::string text_of(const SceneNode& node, std::string_view properties, std::string_view otherwise) const {
        for (const std::string_view name : split(properties, ',')) {
            if (const auto found = node.properties.find(trim(name)); found != node.properties.end())
                return field_text(found->second.value(), *found->second.file, namer_);
        }
        return std::string(otherwise);
    }

    Settings fields_of(const std::string& path, const SceneNode& node) {
        Settings fields;
        if (node.type == "AnimationTreePlayer") {
            add_other_properties(node.properties, "", namer_, fields);
            return fields;
        }
        if (node.type != "AnimationTree") {
            fields["speed scale"] = text_of(node, "speed_scale, playback_speed", "1");
            fields["autoplay"] = text_of(node, "autoplay", "none");
            // What a clip keys is saved as the editor last showed it.
            if (scene_->keys(path, "speed_scale") || scene_->keys(path, "playback_speed")) fields.erase("speed scale");
        }
        if (is_mixer(node)) add_mixer_fields(path, node, fields);
        if (const Property* frames = frames_property(node)) fields["SpriteFrames"] = frames_name(path, *frames);
        return fields;
    }

    void add_mixer_fields(const std::string& path, const SceneNode& node, Settings& fields) {
        const bool is_tree = node.type == "AnimationTree";
        std::string known(read_elsewhere);
        for (const MixerSetting& setting : mixer_settings) {
            const std::string_view usual = is_tree ? setting.usual_in_a_tree : setting.usual;
            std::string text = text_of(node, setting.properties, usual);
            const std::vector<std::string_view> choices = split(setting.choices, ',');
            if (const auto index = try_integer(text);
                !setting.choices.empty() && index && *index >= 0 && *index < std::ssize(choices))
                text = choices[*index];
            if (text != usual) fields[std::string(setting.field)] = text;
            known.append(", ").append(setting.properties);
        }
        // A script's variables are saved beside the player's own properties.
        if (!is_resource(value_of(node.properties, "script")))
            add_other_properties(node.properties, known, namer_, fields);

        const Variant blends = value_of(node.properties, "blend_times");
        for (std::size_t i = 0; i + 2 < blends.items.size(); i += 3) {
            if (blends.items[i + 2].number == 0) continue;
            fields[fmt::format("blend time from {} to {}", blends.items[i].name(), blends.items[i + 1].name())] =
                setup_number(blends.items[i + 2].number) + " s";
        }
        for (const auto& [name, property] : node.properties) {
            if (name.starts_with("next/") && !property.value().name().empty())
                fields["animation after " + name.substr(5)] = property.value().name();
        }
        const std::string player = value_of(node.properties, "anim_player").name();
        if (is_tree && !player.empty()) return add_player_of_tree(path, player, fields);
        for (const Library& library : libraries_of(node, scene_->resources)) {
            if (library.model == nullptr || library.model == node.model) continue;
            fields[fmt::format("library '{}'", library.name)] = namer_(*library.model->declared).value_or("");
        }
        const Variant root = value_of(node.properties, "root_node");
        const std::string start = scene_->tree.follow(path, root.type == Variant::Type::null ? ".." : root.name());
        if (start != parent_of(path)) fields["root node"] = shown_path(start);
    }

    void add_player_of_tree(const std::string& path, const std::string& written, Settings& fields) {
        const std::string player = scene_->tree.follow(path, written);
        std::vector<std::string> ids{"node " + player};
        const auto is_player = [](const auto& node) { return node.second->type() == "AnimationPlayer"; };
        const auto& nodes = scene_->file().nodes;
        if (!players_) players_ = std::ranges::count_if(nodes, is_player);
        if (nodes.contains(player) && is_player(*nodes.find(player)) && players_ == 1)
            ids.emplace_back("the only player");
        fields["player"] = add_reference(setup_->references, "node " + shown_path(player), std::move(ids));
    }

    /// One that is built in is known by its clips' names, or else by the first node that has it.
    std::string frames_name(const std::string& path, const Property& property) {
        const Variant value = property.value();
        if (!is_resource(value)) return "none";
        const Section& declared = declaration(value, *property.file);
        const auto [known, is_new] = frames_.try_emplace(&declared);
        if (!is_new) return known->second;
        if (const auto name = namer_(declared)) return known->second = *name;
        const std::string clips = join(sprite_animation_names(declared), ", ");
        return known->second = add_reference(setup_->references, "those of " + name_of(path),
                                             {"frames of " + path, "frames " + fingerprint(clips)});
    }

    /// What is saved as the editor left it, and counts only if nothing sets it as the game starts.
    Settings starting_fields(const std::string& path, const SceneNode& node) {
        const bool godot3 = scene_->file().godot3;
        if (is_mixer(node)) {
            const std::vector<std::string> switches{".active = true", ".active=true", "set_active(true"};
            const bool is_tree = node.type == "AnimationTree";
            if (scene_->keys(path, "active") || (is_tree && scene_->scripts.mention(path, switches))) return {};
            return {{"Active setting", text_of(node, "active, playback_active", godot3 && is_tree ? "off" : "on")}};
        }
        const Property* property = frames_property(node);
        if (property == nullptr || text_of(node, "autoplay", "none") != "none") return {};
        const Section* frames = scene_->resources.resource(property->value(), *property->file);
        std::vector<std::string> names =
            frames == nullptr ? std::vector<std::string>{} : sprite_animation_names(*frames);
        for (std::string& name : names) name = fmt::format("\"{}\"", name);
        Settings fields;
        if (!scene_->keys(path, "animation") && !scene_->scripts.mention(path, names))
            fields["starting animation"] = text_of(node, "animation", "default");
        const std::vector<std::string> starts{".play(", "\tplay(", " play(", "playing = true"};
        if (godot3 && !scene_->keys(path, "playing") && !scene_->keys(path, "frame") &&
            !scene_->scripts.mention(path, starts))
            fields["Playing setting"] = text_of(node, "playing", "off");
        return fields;
    }

    Scene* scene_;
    Setup* setup_;
    ResourceNamer namer_;
    std::map<const Section*, std::string> frames_;
    std::optional<std::ptrdiff_t> players_;
};

}  // namespace

void add_player_items(Scene& scene, Setup& setup) { PlayerItems(scene, setup).run(); }

}  // namespace animstep::godot
