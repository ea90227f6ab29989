#include <fmt/format.h>

#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/formats/godot/foreign_model.hpp>
#include <animstep/formats/godot/import_file.hpp>
#include <animstep/formats/readers.hpp>
#include <animstep/project/godot/fields.hpp>
#include <animstep/project/godot/model.hpp>
#include <animstep/system/files.hpp>

namespace animstep::godot {
namespace {

struct ImportOption {
    std::string_view name;
    std::string_view field;
    std::string_view usual;
};

/// Of the whole model, and then of one node of it.
constexpr std::array<ImportOption, 8> model_options{{
    {"nodes/root_scale", "root scale", "1"},
    {"nodes/apply_root_scale", "Apply Root Scale setting", "on"},
    {"nodes/import_as_skeleton_bones", "Import as Skeleton Bones setting", "off"},
    {"animation/import", "Import setting", "on"},
    {"animation/fps", "FPS", "30"},
    {"animation/trimming", "Trimming setting", "off"},
    {"animation/remove_immutable_tracks", "Remove Immutable Tracks setting", "on"},
    {"animation/import_rest_as_RESET", "Import Rest as RESET setting", "off"},
}};
constexpr std::array<ImportOption, 10> node_options{{
    {"import/skip_import", "Skip Import setting", "off"},
    {"optimizer/enabled", "optimizer", "on"},
    {"optimizer/max_velocity_error", "max velocity error", "0.01"},
    {"optimizer/max_angular_error", "max angular error", "0.01"},
    {"optimizer/max_precision_error", "max precision error", "3"},
    {"compression/enabled", "compression", "off"},
    {"import_tracks/position", "import of position tracks", "1"},
    {"import_tracks/rotation", "import of rotation tracks", "1"},
    {"import_tracks/scale", "import of scale tracks", "1"},
    {"rest_pose/load_pose", "pose to load as the rest", "0"},
}};

/// Each version adds options at their defaults, so one that we don't know counts only while both sides have it.
void add_model_options(const ImportFile& import, Setup& setup) {
    SetupItem known{.kind = "import"};
    SetupItem others{.kind = "importer", .presence = Presence::incidental};
    for (const ImportOption& option : model_options) known.fields[std::string(option.field)] = option.usual;
    for (const auto& [name, property] : import.options) {
        const auto* const option = std::ranges::find(model_options, name, &ImportOption::name);
        if (option == model_options.end() && (!is_among("animation/*, fbx/importer, fbx/allow_geometry_helper_nodes, "
                                                        "blender/animation/*, blender/meshes/export_bones*, skins/*",
                                                        name) ||
                                              is_among("animation/clip*, animation/storage, animation/keep_*", name)))
            continue;
        const std::string text = field_text(property.value(), *property.file);
        option == model_options.end() ? others.fields[name] = text : known.fields[std::string(option->field)] = text;
    }
    if (known.fields["root scale"] == "1") known.fields.erase("Apply Root Scale setting");
    setup.items.push_back(std::move(known));
    if (!others.fields.empty()) setup.items.push_back(std::move(others));
}

/// It is written out, or else is a file that is named by its uid, its path or both.
void add_bone_map(const Variant& map, ResourceFiles& files, Settings& fields) {
    const auto add = [&](const std::string& name, const Variant& bone) {
        if (name.starts_with("bone_map/") && !bone.name().empty())
            fields["bone for " + name.substr(name.find('/') + 1)] = bone.name();
    };
    for (std::size_t i = 1; map.is_call("Object") && i + 1 < map.items.size(); i += 2)
        add(map.items[i].name(), map.items[i + 1]);
    if (!map.is_call("Resource")) return;
    const std::shared_ptr<const ResourceFile> file = files.open_named(map);
    if (!file || file->resource == nullptr) return void(fields["bone map"] = "a missing file");
    for (const auto& [name, property] : file->resource->properties) add(name, property.value());
}

void add_retargeting(const Variant& settings, ResourceFiles& files, const std::string& node, Settings& fields,
                     Setup& setup) {
    const Variant* map = settings.find("retarget/bone_map");
    if (map == nullptr || map->type == Variant::Type::null) return;
    add_bone_map(*map, files, fields);
    SetupItem others{.kind = "retargeting of", .name = node, .presence = Presence::incidental};
    for (std::size_t i = 0; i < settings.items.size(); i += 2) {
        if (const std::string name = settings.items[i].name();
            name.starts_with("retarget/") && &settings.items[i + 1] != map)
            others.fields[name] = field_text(settings.items[i + 1], files.main());
    }
    setup.items.push_back(std::move(others));
}

void add_node_options(const ImportFile& import, const LoadOptions& options, ProjectIndex& index, Setup& setup) {
    const std::span<const Variant> nodes = import.entries("nodes");
    if (nodes.empty()) return;
    ResourceFiles files(import.file, options, index.files_for(options));
    for (std::size_t i = 0; i < nodes.size(); i += 2) {
        const std::string node = nodes[i].name().substr(nodes[i].name().find(':') + 1);
        SetupItem item{"import of the node", node};
        for (const ImportOption& option : node_options) {
            const Variant* value = nodes[i + 1].find(option.name);
            if (value != nullptr && field_text(*value, *import.file) != option.usual)
                item.fields[std::string(option.field)] = field_text(*value, *import.file);
        }
        if (!contains(node, "AnimationPlayer") && !contains(node, "Skeleton")) item.fields.erase("Skip Import setting");
        add_retargeting(nodes[i + 1], files, node, item.fields, setup);
        if (!item.fields.empty()) setup.items.push_back(std::move(item));
    }
}

/// For a model that can't be read, the settings stand in for the clips that they would make.
std::vector<SetupItem> clip_options(const ImportFile& import) {
    std::vector<SetupItem> items;
    const auto add_slices = [&](const std::vector<Slice>& slices) {
        for (const Slice& slice : slices) {
            items.push_back({"slice",
                             slice.name,
                             {{"start frame", setup_number(slice.first_frame)},
                              {"end frame", setup_number(slice.last_frame)},
                              {"loop mode", std::string(to_string(slice.loop))}}});
        }
    };
    const std::span<const Variant> clips = import.entries("animations");
    for (std::size_t i = 0; i < clips.size(); i += 2) {
        if (const Loop loop = loop_of(clips[i + 1].find("settings/loop_mode")); loop != Loop::once)
            items.push_back(
                {"import of the animation", clips[i].name(), {{"loop mode", std::string(to_string(loop))}}});
        add_slices(slices_of(clips[i + 1]));
    }
    add_slices(slices_of(import));
    return items;
}

bool lists_gltf_animations(std::string_view bytes) {
    constexpr std::string_view key = "\"animations\"";
    for (std::size_t at = bytes.find(key); at != std::string_view::npos; at = bytes.find(key, at + 1)) {
        const std::size_t first = bytes.find_first_not_of(" \t\r\n:[", at + key.size());
        if (first != std::string_view::npos && bytes[first] == '{') return true;
    }
    return false;
}

}  // namespace

bool is_animated_model(const Path& file, Source& source) {
    try {
        if (format_of_extension(file) == nullptr) {
            const ImportFile import = read_import_file(file, source);
            return import.file && import.imports_clips() &&
                   (!clip_options(import).empty() || may_have_clips(source.read(file, limits::file_bytes)));
        }
        const std::string bytes = read_animation_bytes(source, file);
        const std::string_view format = recognise_format(bytes, file).name;
        const bool is_whole =
            bytes.starts_with("glTF") || contains(bytes.substr(0, 4096), format == "FBX" ? "FBX" : "{");
        const bool has_keys = format == "FBX" ? contains(bytes, "KeyValueFloat") : lists_gltf_animations(bytes);
        return !is_whole || (has_keys && read_import_file(file, source).imports_clips());
    } catch (const Error&) {
        return true;
    }
}

Content read_imported_model(const Path& file, const LoadOptions& options, ProjectIndex& index) {
    const ImportFile import = read_import_file(file, *options.source);
    Content content{{.file = path_text(file)}};
    if (format_of_extension(file) == nullptr && import.file) {
        content.setup.items = clip_options(import);
        const std::string bytes = options.source->read(file, limits::file_bytes);
        content.setup.items.push_back({"model, whose clips can't be read,", {}, {{"content", fingerprint(bytes)}}});
    } else {
        content = {load_asset(file, options)};
        // A static model that is asked for by name is read as it is anywhere.
        if (std::ranges::all_of(content.clips, [](const Sequence& clip) { return clip.tracks.empty(); }))
            return content;
        import_clips(import, content);
    }
    for (Sequence& clip : content.clips) {
        if (const double scale = import.number("nodes/root_scale", 1); scale != 1 && !options.units)
            clip.units = metres_per_unit(clip) * scale;
    }
    add_model_options(import, content.setup);
    add_node_options(import, options, index, content.setup);
    return content;
}

}  // namespace animstep::godot
