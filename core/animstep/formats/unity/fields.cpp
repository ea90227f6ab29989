#include <algorithm>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/data_builder.hpp>
#include <animstep/formats/unity/fields.hpp>
#include <animstep/sequence/setup.hpp>

namespace animstep {
namespace {

constexpr std::array<std::string_view, 13> editors_own{
    "serializedVersion",       "m_ObjectHideFlags", "m_CorrespondingSourceObject",
    "m_PrefabInstance",        "m_PrefabAsset",     "m_PrefabParentObject",
    "m_PrefabInternal",        "m_GameObject",      "m_EditorHideFlags",
    "m_EditorClassIdentifier", "tangentMode",       "m_Version",
    "m_WarningMessage"};

/// A whole number may be an id, and keeps all its digits.
std::string tidy_number(std::string_view text) {
    const auto number = contains(text, ".") || contains(text, "e-") || text == "-0" ? try_number(text) : std::nullopt;
    return number ? setup_number(*number) : std::string(text);
}

void flatten_into(const Node& node, const std::string& path, std::string_view ignored, UnityFields& fields) {
    if (node.is_scalar()) fields[path] = {tidy_number(node.text())};
    if (node.is_list()) {
        const std::vector<Node> items = node.items();
        fields[path + ".Array.size"] = {std::to_string(items.size())};
        for (std::size_t i = 0; i < items.size(); ++i)
            flatten_into(items[i], fmt::format("{}.Array.data[{}]", path, i), ignored, fields);
    }
    if (!node.is_map()) return;
    if (is_reference(node)) {
        const UnityRef reference = read_reference(node);
        fields[path] = {reference.text(), reference};
        return;
    }
    const auto members = node.members();
    const auto is_lane = [](const auto& member) {
        return member.first.text().size() == 1 && member.second.is_scalar();
    };
    const bool is_vector = !path.empty() && std::ranges::all_of(members, is_lane);
    // Each field repeats its map's path, so a long one goes by its hash, which still tells it from the others.
    const std::string start = path.empty() ? "" : (path.size() > 300 ? fingerprint(path) : path) + ".";
    for (const auto& [key, value] : members) {
        if (is_vector) {
            std::string& text = fields[path].text;
            text += (text.empty() ? "" : " ") + tidy_number(value.text());
        } else if (std::ranges::count(editors_own, key.text()) == 0 && !is_among(ignored, key.text())) {
            flatten_into(value, start + key.string(), ignored, fields);
        }
    }
}

/// "steps.Array.data[2].time" as "steps[2].time".
std::string short_path(std::string path) {
    for (const std::string_view noise : {".Array.data", ".Array"}) {
        for (std::size_t at = 0; (at = path.find(noise, at)) != std::string::npos;) path.erase(at, noise.size());
    }
    return path;
}

}  // namespace

UnityFields flatten(const Node& map, std::string_view ignored) {
    UnityFields fields;
    flatten_into(map, "", ignored, fields);
    return fields;
}

bool is_zero(const UnityValue& value) {
    return value.reference ? value.reference->is_none()
                           : value.text.empty() || value.text == "0" || value.text == "0 0" || value.text == "0 0 0" ||
                                 value.text == "0 0 0 0";
}

Settings as_settings(const UnityFields& fields, std::span<const FieldWords> words, const FieldOwner& owner) {
    Settings settings;
    for (const auto& [key, value] : fields) {
        const auto known = std::ranges::find(words, key, &FieldWords::key);
        const FieldWords row = known != words.end() ? *known : FieldWords{};
        if (row.usual == "0" ? is_zero(value) : !row.usual.empty() && value.text == row.usual) continue;
        const std::vector<std::string_view> names = split(row.values, ',');
        const std::int64_t index = row.values.empty() ? -1 : try_integer(value.text).value_or(-1);
        std::string& text = settings[row.name.empty() ? short_path(key) : std::string(row.name)];
        text = value.reference                           ? owner.name_asset(*value.reference, owner.label, owner.line)
               : index >= 0 && index < std::ssize(names) ? std::string(names[static_cast<std::size_t>(index)])
                                                         : value.text;
    }
    return settings;
}

}  // namespace animstep
