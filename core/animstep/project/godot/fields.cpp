#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/project/godot/fields.hpp>
#include <animstep/project/godot/scene.hpp>

namespace animstep::godot {

std::string field_text(const Variant& value, const ResourceFile& file, const ResourceNamer& namer) {
    constexpr std::size_t most_numbers = 256;
    if (value.type == Variant::Type::boolean) return value.number != 0 ? "on" : "off";
    if (value.is_number()) return setup_number(value.number);
    if (value.type == Variant::Type::null || value.type == Variant::Type::string || value.is_call("NodePath"))
        return value.name().empty() ? "none" : value.name();
    if (is_resource(value) || value.items.empty() || !std::ranges::all_of(value.items, &Variant::is_number))
        return spell(value, file, namer);
    std::vector<std::string> words;
    for (const Variant& item : value.items)
        words.push_back(value.items.size() > most_numbers ? trimmed_decimals(item.number, 3)
                                                          : setup_number(item.number));
    return words.size() > most_numbers ? fingerprint(join(words, " ")) : join(words, " ");
}

void add_other_properties(const Properties& properties, std::string_view except, const ResourceNamer& namer,
                          Settings& fields) {
    constexpr std::string_view of_any_node =
        "script, metadata/*, __meta__, editor*, unique_name_in_owner, resource_name, resource_local_to_scene, "
        "physics_interpolation_mode, auto_translate*";
    for (const auto& [name, property] : properties) {
        if (!is_among(except, name) && !is_among(of_any_node, name))
            fields[name] = field_text(property.value(), *property.file, namer);
    }
}

SceneNode as_inherited(const SceneNode& node) {
    SceneNode before = node;
    before.properties = node.inherited.value_or(Properties{});
    return before;
}

void add_override(const std::string& path, const Settings& inherited, const Settings& now, Setup& setup) {
    Settings changed;
    for (const auto& [name, value] : now) {
        if (!inherited.contains(name) || inherited.at(name) != value) changed[name] = value;
    }
    for (const auto& [name, value] : inherited) {
        if (!now.contains(name)) changed[name] = "its default";
    }
    if (changed.empty()) return;
    const bool only_picks = std::ranges::all_of(changed, [](const auto& field) {
        return is_among("SpriteFrames, autoplay, starting animation, Playing*", field.first);
    });
    setup.items.push_back({.kind = "override of",
                           .name = shown_path(path),
                           .fields = std::move(changed),
                           .presence = only_picks ? Presence::scenery : Presence::placed,
                           .object = shown_path(path)});
}

}  // namespace animstep::godot
