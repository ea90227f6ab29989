// Reads the animations of a Godot scene or resource on its own. Each is played in the whole scene, as that was saved.
#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/godot/binary_file.hpp>
#include <animstep/formats/godot/clip_list.hpp>
#include <animstep/formats/readers.hpp>
#include <animstep/io/encoding.hpp>

namespace animstep {

bool is_godot(std::string_view head, std::string_view bytes) {
    return head.starts_with("[gd_scene") || head.starts_with("[gd_resource") || godot::is_binary_resource(bytes);
}

bool holds_godot_animation(std::string_view bytes) {
    if (godot::is_binary_resource(bytes))
        return is_among("Animation, AnimationLibrary, SpriteFrames, PackedScene",
                        godot::read_binary_heading(bytes, "").type);
    const std::string text = has_utf16_mark(bytes) ? decode_text(std::string(bytes), "") : "";
    const std::string_view all = text.empty() ? bytes : text;
    // One that is damaged counts, so that it is reported. A library in the file may be empty, so its animations decide.
    return !contains(all.substr(0, 4096), "[gd_") || contains(all, "type=\"Animation\"") ||
           contains(all, "ext_resource type=\"AnimationLibrary\"") || contains(all, "type=\"SpriteFrames\"");
}

void read_godot(std::string&& bytes, const Reading& reading) {
    using namespace godot;
    Asset& asset = reading.asset;
    ResourceFiles resources(parse_resource(std::move(bytes), asset.file), reading.options);
    SceneTree tree(resources);
    const Catalogue catalogue = catalogue_of(tree);
    if (!catalogue.missing.empty()) {
        const Opened& file = *catalogue.missing[0];
        fail_at(file.declared->where(), "{}, which has animations of this file, {}", quote(file.path), file.problem);
    }
    add_whole_scene_clips(tree, catalogue, asset);
    if (asset.clips.empty())
        fail_at({asset.file}, "there is no Animation in this file; an instanced scene's are read from its own file");
}

}  // namespace animstep
