#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/limits.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/data_builder.hpp>
#include <animstep/formats/godot/tree_properties.hpp>
#include <cmath>

namespace animstep::godot {
namespace {

/// As the inspector makes a label of a name: `xfade_time` is "Xfade Time".
std::string inspector_label(std::string name) {
    std::ranges::replace(name, '_', ' ');
    for (std::size_t i = 0; i < name.size(); ++i) {
        const bool starts_word = i == 0 || name[i - 1] == ' ' || name[i - 1] == '/';
        if (starts_word && name[i] >= 'a' && name[i] <= 'z') name[i] = static_cast<char>(name[i] - 'a' + 'A');
    }
    return name;
}

bool only_serves_the_editor(std::string_view name) {
    constexpr std::array<std::string_view, 10> names{"resource_name", "resource_local_to_scene",
                                                     "graph_offset",  "snap",
                                                     "min_space",     "max_space",
                                                     "value_label",   "x_label",
                                                     "y_label",       "resource_scene_unique_id"};
    return std::ranges::count(names, name) > 0 || name.starts_with("metadata/_") ||
           (name.ends_with("/position") && (name.starts_with("states/") || name.starts_with("nodes/")));
}

}  // namespace

double tree_number(const Variant& value, const ResourceFile& file, std::string_view name) {
    if ((!value.is_number() && value.type != Variant::Type::boolean) || !(std::abs(value.number) <= limits::magnitude))
        fail_at({file.name, value.line}, "{} must be a finite number, and is {}", quote(name),
                quote(spell(value, file)));
    return value.number;
}

Variant TreeProperties::take(const std::string& name) {
    taken_.insert(name);
    return value_of(resource_->properties, name);
}

bool TreeProperties::flag(const std::string& name, bool usual) {
    const bool on = number(name, usual ? 1 : 0) != 0;
    (*words_)[inspector_label(name)] = on ? "on" : "off";
    return on;
}

double TreeProperties::number(const std::string& name, double usual, std::string_view unit) {
    const Variant value = take(name);
    const double result = value.type == Variant::Type::null ? usual : tree_number(value, *resource_->file, name);
    (*words_)[inspector_label(name)] = setup_number(result) + std::string(unit);
    return result;
}

std::string TreeProperties::text(const std::string& name) {
    std::string result(trim(take(name).name()));
    (*words_)[inspector_label(name)] = result.empty() ? "none" : "'" + result + "'";
    return result;
}

std::size_t TreeProperties::choice(const std::string& name, std::size_t usual,
                                   std::initializer_list<std::string_view> choices) {
    const double index = number(name, static_cast<double>(usual));
    if (index < 0 || index >= static_cast<double>(choices.size())) return usual;
    (*words_)[inspector_label(name)] = std::data(choices)[static_cast<std::size_t>(index)];
    return static_cast<std::size_t>(index);
}

std::vector<std::string> TreeProperties::names_between(std::string_view prefix, std::string_view suffix) const {
    std::vector<std::string> names;
    for (const auto& [name, property] : resource_->properties) {
        if (name.size() > prefix.size() + suffix.size() && name.starts_with(prefix) && name.ends_with(suffix))
            names.push_back(name.substr(prefix.size(), name.size() - prefix.size() - suffix.size()));
    }
    return names;
}

void TreeProperties::finish() {
    const ResourceFile& file = *resource_->file;
    for (const auto& [name, property] : resource_->properties) {
        if (taken_.contains(name) || only_serves_the_editor(name)) continue;
        const Variant value = property.value();
        if (value.type == Variant::Type::null) continue;
        std::string& word = (*words_)[inspector_label(name)];
        if (const Section* curve = name.ends_with("_curve") ? (*open_)(value, file) : nullptr) {
            word = spell(value_of(curve->properties, "_data"), *curve->file);
        } else {
            word = spell(value, file);
            if (value.is_call("ExtResource")) word.erase(0, word.rfind('/') + 1);  // it may be moved
        }
    }
}

void read_animation(TreeProperties& from, MachineNode& node) {
    node.clip = from.take("animation").name();
    node.tree.backwards = from.choice("play_mode", 0, {"Forward", "Backward"}) == 1;
    node.tree.advances_on_start = from.flag("advance_on_start", false);
    if (from.flag("use_custom_timeline", false)) {
        node.tree.timeline = {from.number("timeline_length", 1, " s"), from.number("start_offset", 0, " s"),
                              from.flag("stretch_time_scale", true),
                              static_cast<Loop>(from.choice("loop_mode", 0, {"None", "Linear", "Ping-Pong"}))};
    }
    for (const char* name : {"timeline_length", "start_offset", "stretch_time_scale", "loop_mode"}) from.take(name);
}

void read_filter(TreeProperties& from, MachineNode& node) {
    const Variant paths = from.take("filters");
    if (!from.flag("filter_enabled", false)) return;
    node.tree.filter.emplace();
    for (const Variant& path : paths.items) {
        node.tree.filter->insert(path.name());
        node.settings["filter of " + path.name()] = "on";
    }
}

void read_one_shot(TreeProperties& from, MachineNode& node) {
    TreeOptions& tree = node.tree;
    const double usual_fade = from.resource().file->godot3 ? 0.1 : 0;
    tree.sync = from.flag("sync", false);
    tree.fade_in = from.number("fadein_time", usual_fade, " s");
    tree.fade_out = from.number("fadeout_time", usual_fade, " s");
    tree.adds = from.choice("mix_mode", 0, {"Blend", "Add"}) == 1;
    tree.breaks_loop = from.flag("break_loop_at_end", false);
    if (from.flag("autorestart", false)) {
        tree.restart_after = from.number("autorestart_delay", 1, " s");
        from.number("autorestart_random_delay", 0, " s");
    }
    for (const char* name : {"autorestart_delay", "autorestart_random_delay"}) from.take(name);
    read_filter(from, node);
}

void read_switching(TreeProperties& from, Transition& transition) {
    TreeTransitionOptions& tree = transition.tree;
    transition.line = from.resource().line;
    transition.duration = std::max(from.number("xfade_time", 0, " s"), 0.0);
    tree.mode = static_cast<SwitchMode>(from.choice("switch_mode", 0, {"Immediate", "Sync", "At End"}));
    tree.restarts = from.flag("reset", true);
    tree.breaks_loop = from.flag("break_loop_at_end", false);
    tree.priority = from.number("priority", 1);
    const std::size_t advance = from.choice("advance_mode", 1, {"Disabled", "Enabled", "Auto"});
    transition.muted = advance == 0;
    tree.automatic = advance == 2;
}

}  // namespace animstep::godot
