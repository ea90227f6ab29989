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

}  // namespace animstep::godot
