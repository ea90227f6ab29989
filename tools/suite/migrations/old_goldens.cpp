#include "suite/migrations/old_goldens.hpp"

#include <algorithm>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/gltf/nodes.hpp>
#include <animstep/sequence/references.hpp>
#include <charconv>
#include <set>

#include "reports/escape.hpp"

namespace animstep::cli {

namespace {

using Lacking = std::set<std::string>;

/// Version 1 had no pointer channels, lenses or default scene.
void add_second_version(const Asset& asset, const Sequence& now, Sequence& then, Lacking& lacking) {
    for (const Track& track : now.tracks) {
        if (!is_value(track.kind) || !track.name.starts_with('/') ||
            std::ranges::count(then.tracks, track.name, &Track::name) > 0)
            continue;
        then.tracks.push_back(track);
        lacking.insert("pointer channels");
    }
    for (const Entity& entity : now.entities) {
        const EntityId other = entity.lens.empty() ? no_entity : find_entity(then, entity.id);
        if (other == no_entity) continue;
        then.entities[other].lens = entity.lens;
        lacking.insert("cameras' lenses");
    }
    for (const EntityId root :
         asset.gltf ? roots_outside_scene(*asset.gltf, read_gltf_nodes(*asset.gltf)) : std::vector<EntityId>{}) {
        const EntityId other = root < now.entities.size() ? find_entity(then, now.entities[root].id) : no_entity;
        if (other == no_entity || then.entities[other].visible == now.entities[root].visible) continue;
        then.entities[other].visible = now.entities[root].visible;
        lacking.insert("which nodes the scene leaves out");
    }
}

/// Versions 1 and 2 read bytes that aren't UTF-8 as Latin-1, where those are now replaced.
constexpr std::string_view replaced_byte = "\xEF\xBF\xBD";

bool was_misread(std::string then, std::string now) {
    const auto is_not_ascii = [](char c) { return static_cast<unsigned char>(c) >= 0x80; };
    return contains(now, replaced_byte) && std::erase_if(then, is_not_ascii) > 0 &&
           std::erase_if(now, is_not_ascii) > 0 && then == now;
}

void adopt_if_misread(std::string& then, const std::string& now) {
    if (was_misread(then, now)) then = now;
}

void adopt_misread_names(const Sequence& now, Sequence& then) {
    const auto each_pair = [](auto& ours, const auto& theirs, const auto& work) {
        for (std::size_t i = 0; i < std::min(ours.size(), theirs.size()); ++i) work(ours[i], theirs[i]);
    };
    each_pair(then.entities, now.entities, [](Entity& a, const Entity& b) { adopt_if_misread(a.name, b.name); });
    each_pair(then.tracks, now.tracks, [&](Track& a, const Track& b) {
        adopt_if_misread(a.name, b.name);
        each_pair(a.texts, b.texts, adopt_if_misread);
        each_pair(a.cues, b.cues, [](Cue& ours, const Cue& theirs) { adopt_if_misread(ours.name, theirs.name); });
    });
}

/// The file's name has the label's letters, with some of its ASCII escaped.
std::string label_of_golden(const std::string& name) {
    const std::string stem = name.substr(0, name.rfind('.'));
    std::string label;
    for (std::size_t at = 0; at < stem.size(); ++at) {
        unsigned char byte = stem[at];
        if (byte == '%' && at + 2 < stem.size())
            at = std::from_chars(&stem[at + 1], &stem[at + 3], byte, 16).ptr - stem.data() - 1;
        label += static_cast<char>(byte);
    }
    return label;
}

/// Versions 1 and 2 have another asset's id where there is now its name.
void adopt_reference_names(const Sequence& now, Sequence& then) {
    const auto adopt = [&](std::string& text) {
        for (const auto& [name, ids] : now.references) {
            const std::string id(ids.empty() ? name : bare_id(ids[0]));
            const std::size_t at = id == name ? std::string::npos : text.find(id);
            const std::size_t end = at == std::string::npos ? 0 : at + id.size();
            if (at == std::string::npos || (end < text.size() && text[end] != ',' && text[end] != ' ')) continue;
            text = text == id ? name : text.replace(at, id.size(), fmt::format("<{}>", name));
            return;
        }
    };
    for (Track& track : then.tracks) std::ranges::for_each(track.texts, adopt);
    for (auto& [name, value] : then.settings) adopt(value);
}

/// Version 2 has two of a Unity model's import settings in each clip. One that is as it was belongs to the setup now.
void lift_import_settings(const Setup& setup, Sequence& then) {
    const auto importer = std::ranges::find(setup.items, "model importer", &SetupItem::kind);
    if (importer == setup.items.end()) return;
    for (const auto& [old_name, field] :
         {std::pair("globalScale", "Scale Factor"), {"importAnimation", "Import Animation"}}) {
        const std::string& now = importer->fields.at(field);
        const double was = try_number(then.settings.try_emplace(old_name, "1").first->second).value_or(0);
        if (now == setup_number(was) || now == (was != 0 ? "on" : "off")) then.settings.erase(old_name);
    }
}

/// Version 2 ended each of Godot's capture tracks' blends at its own first key, where the engine goes on.
void adopt_shared_captures(const Sequence& now, Sequence& then, Lacking& lacking) {
    for (const Track& track : now.tracks) {
        if (!track.origin.outlasts_key || track.kind == TrackKind::text) continue;
        const EntityId target = has_target(track.kind) ? find_entity(then, now.entities[track.target].id) : no_entity;
        for (Track& old : then.tracks) {
            if (old.kind != track.kind || old.name != track.name || old.target != target) continue;
            old = track;
            old.target = target;
            lacking.insert("capture tracks that share a blend");
        }
    }
}

/// Versions 1 and 2 had no data but their unread tracks. Returns whether the golden lacks a part, even an empty one.
bool note_missing_data(const Sequence& now, Sequence& then, Lacking& lacking) {
    bool any = false;
    for (const auto& [part, leaves] : now.data) {
        if (then.data.contains(part)) continue;
        any = true;
        if (part == unread_tracks) {
            then.data[part] = std::make_shared<DataLeaves>();
        } else if (!leaves->empty()) {
            lacking.insert("data such as axes, extensions and constraints");
        }
    }
    return any;
}

}  // namespace

void adopt_misread_labels(Source& source, const Path& folder, std::span<std::string> labels) {
    const auto has_replaced = [](const std::string& label) { return contains(label, replaced_byte); };
    if (std::ranges::none_of(labels, has_replaced)) return;
    const std::vector<std::string> names = source.find(folder, "*.json", {});
    for (std::string& label : labels) {
        const std::string own = escape_file_name(label) + ".json";
        const auto is_its = [&](const std::string& name) { return was_misread(name, own); };
        if (std::ranges::count_if(names, is_its) != 1) continue;
        label = label_of_golden(*std::ranges::find_if(names, is_its));
    }
}

void adopt_take_label(Source& source, const Path& folder, std::span<const Sequence> clips,
                      std::span<std::string> labels) {
    if (clips.size() != 1 || !contains(Path(clips[0].file).filename().string(), "@")) return;
    std::vector<std::string> names = source.find(folder, "*.json", {});
    std::erase_if(names, [](const std::string& name) { return name.starts_with('@'); });
    if (names.size() == 1) labels[0] = label_of_golden(names[0]);
}

bool is_old_golden(Source& source, const Path& path) {
    const std::string head = source.read(path, limits::file_bytes).substr(0, 8192);
    return !contains(head, "\"golden_version\"") || contains(head, "\"golden_version\": 2");
}

bool holds_old_goldens(Source& source, const Path& folder) {
    return std::ranges::any_of(source.find(folder, "*.json", {}), [&](const std::string& name) {
        return !name.starts_with('@') && is_old_golden(source, folder / name);
    });
}

bool fill_in_old_golden(const Content& asset, const Sequence& clip, Sequence& golden, Evidence& evidence) {
    if (scenes_of(golden).size() != scenes_of(clip).size()) return false;
    Lacking lacking;
    bool lacks_part = false;
    for (std::size_t index = 0; index < scenes_of(clip).size(); ++index) {
        const Sequence& now = scenes_of(clip)[index];
        Sequence& then = scenes_of(golden)[index];
        if (golden.from_golden < 2) add_second_version(asset, now, then, lacking);
        if (golden.from_golden < 3) {
            adopt_misread_names(now, then);
            adopt_reference_names(now, then);
            lift_import_settings(asset.setup, then);
            adopt_shared_captures(now, then, lacking);
        }
        lacks_part = note_missing_data(now, then, lacking) || lacks_part;
    }
    if (lacking.empty()) return lacks_part;
    evidence.skip(fmt::format("{}, since the golden is from an earlier release; `animstep test --update` adds that",
                              join(std::vector(lacking.begin(), lacking.end()), " and ")),
                  checks::not_in_golden);
    return true;
}

}  // namespace animstep::cli
