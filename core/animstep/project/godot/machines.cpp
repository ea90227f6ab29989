// A scene's AnimationTrees as machines, with the clips that they play.
#include <algorithm>
#include <animstep/base/limits.hpp>
#include <animstep/base/sort_uniquely.hpp>
#include <animstep/formats/godot/clip_builder.hpp>
#include <animstep/formats/godot/tree_reader.hpp>
#include <animstep/project/godot/fields.hpp>
#include <animstep/project/godot/scene.hpp>

namespace animstep::godot {
namespace {

void gather_clip_names(const MachineNode& node, std::set<std::string>& names) {
    if (node.kind == NodeKind::clip) names.insert(node.clip);
    for (const MachineNode& child : node.children) gather_clip_names(child, names);
}

void add_machine_clips(const std::string& path, Scene& scene, Machine& machine) {
    Source& source = *scene.resources.options().source;
    if (const Path settings = scene.resources.path_of("res://project.godot", scene.file()); source.has_file(settings))
        play_as_its_version_does(source.read(settings, limits::text_bytes), machine);
    const std::optional<std::string> player = player_of_tree(path, scene.tree);
    if (!player) return;
    std::set<std::string> wanted = clip_names_in(machine);
    wanted.insert("RESET");
    const std::string root = root_of_player(*player, scene.tree);
    for (const Library& library : libraries_of(scene.tree.at(*player), scene.resources)) {
        const auto add = [&](const std::string& name, Sequence clip) {
            clip.name = name;
            clip.file = machine.file;
            machine.clips[name] = std::make_shared<const Sequence>(std::move(clip));
        };
        for (const auto& [key, animation] : library.animations) {
            RigBuilder rig(scene.tree);
            if (const std::string name = library.full_name(key); wanted.contains(name))
                add(name, build_clip(*animation, scene.tracks_of(*animation), scene.tree, rig, root));
        }
        if (library.model == nullptr) continue;
        for (const Sequence& clip : library.model->model()->clips.value_or(std::vector<Sequence>{})) {
            if (const std::string name = library.full_name(clip.name); wanted.contains(name)) add(name, clip);
        }
    }
}

/// All of its items as the fields of one.
Settings flattened(const Machine& machine) {
    Setup setup;
    add_machine_items(machine, setup);
    Settings fields;
    for (const SetupItem& item : setup.items) {
        for (const auto& [name, value] : item.fields) fields[name + " of the " + item.label()] = value;
    }
    return fields;
}

}  // namespace

std::set<std::string> clip_names_in(const Machine& machine) {
    std::set<std::string> names;
    for (const MachineLayer& layer : machine.layers) gather_clip_names(layer.root, names);
    return names;
}

void add_machines(Scene& scene, const Wanted& wanted, Content& content) {
    const OpenResource open = [&](const Variant& reference, const ResourceFile& file) {
        return scene.resources.resource(reference, file);
    };
    // An inherited tree is another machine if it has other clips to play.
    std::vector<std::string> paths = scene.playing_nodes();
    for (const std::string& path : scene.tree.own_paths()) {
        if ((wanted.whole_scene || scene.has_own_animations) && scene.tree.sets(path, "tree_root"))
            paths.push_back(path);
    }
    sort_uniquely(paths);
    std::erase_if(paths, [&](const std::string& path) {
        return scene.tree.at(path).type != "AnimationTree" ||
               !is_resource(value_of(scene.tree.at(path).properties, "tree_root"));
    });
    for (const std::string& path : paths) {
        const SceneNode& node = scene.tree.at(path);
        Machine machine = read_tree(node.properties, open);
        if (node.properties.at("tree_root").file == &scene.file()) {
            machine.name = paths.size() == 1 ? "" : shown_path(path);
            add_machine_items(machine, content.setup);
        } else {
            add_override(path + "/parameters", flattened(read_tree(as_inherited(node).properties, open)),
                         flattened(machine), content.setup);
        }
        machine.name = shown_path(path);
        machine.file = content.file;
        if (wanted.machine_clips) add_machine_clips(path, scene, machine);
        content.machines.push_back(std::move(machine));
    }
}

}  // namespace animstep::godot
