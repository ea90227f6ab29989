#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/limits.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/data_builder.hpp>
#include <animstep/formats/godot/saved_track.hpp>

namespace animstep::godot {
namespace {

/// How many numbers follow each key's time and easing.
constexpr std::array<Named<std::size_t>, 5> flat_types{
    {{"position_3d", 3}, {"rotation_3d", 4}, {"scale_3d", 3}, {"blend_shape", 1}, {"transform", 10}}};

constexpr std::array<Named<std::string_view>, 5> keyed_types{
    {{"value", "values"}, {"method", "values"}, {"bezier", "points"}, {"audio", "clips"}, {"animation", "clips"}}};

double finite_number(const Variant& value, const SavedTrack& track) {
    if (!value.is_number() || !(std::abs(value.number) <= limits::magnitude))
        fail_at({track.where.file, value.line}, "expected a finite number, found {}", quote(spell(value, *track.file)));
    return value.number;
}

Variant numbers_from(const std::vector<Variant>& items, std::size_t first, std::size_t count, const SavedTrack& track) {
    Variant numbers{.type = Variant::Type::array, .line = items[first].line};
    for (std::size_t i = first; i < first + count; ++i)
        numbers.items.push_back({.type = Variant::Type::real, .number = finite_number(items[i], track)});
    return numbers;
}

void read_flat_keys(const Variant& keys, std::size_t lanes, SavedTrack& track) {
    const std::vector<Variant>& items = keys.items;
    if ((keys.type != Variant::Type::call && keys.type != Variant::Type::array) || items.size() % (lanes + 2) != 0)
        fail_at(track.where, "a {} track has {} numbers for each key, and this has {}", track.type, lanes + 2,
                items.size());
    for (std::size_t at = 0; at < items.size(); at += lanes + 2) {
        track.keys.push_back({finite_number(items[at], track), finite_number(items[at + 1], track),
                              numbers_from(items, at + 2, lanes, track)});
    }
}

void read_listed_keys(const Variant& keys, std::string_view list, SavedTrack& track) {
    const Variant* times = keys.find("times");
    const Variant* values = keys.find(list);
    const Variant* transitions = keys.find("transitions");
    if (times == nullptr || values == nullptr) fail_at(track.where, R"(the track's keys need "times" and "{}")", list);
    const std::size_t count = times->items.size();
    // Early builds of Godot 4 had a sixth number in each Bézier key.
    const std::size_t stride = track.type != "bezier" ? 1 : values->items.size() == 6 * count ? 6 : 5;
    if (values->items.size() != stride * count || (transitions != nullptr && transitions->items.size() != count))
        fail_at(track.where, R"(the track has {}, and "{}" or "transitions" of another length)", counted(count, "time"),
                list);
    for (std::size_t key = 0; key < count; ++key) {
        track.keys.push_back({finite_number(times->items[key], track),
                              transitions != nullptr ? finite_number(transitions->items[key], track) : 1,
                              stride == 1 ? values->items[key] : numbers_from(values->items, stride * key, 5, track)});
    }
    if (const Variant* update = keys.find("update"))
        track.update = static_cast<int>(std::clamp(finite_number(*update, track), 0.0, 3.0));
}

SavedTrack read_saved_track(const Section& animation, const std::string& prefix) {
    const Properties& properties = animation.properties;
    const auto field = [&](const char* name) { return value_of(properties, prefix + name); };
    const auto flag = [&](const char* name) { return !properties.contains(prefix + name) || field(name).number != 0; };
    SavedTrack track{animation.file, properties.at(prefix + "type").where(), field("type").name()};
    if (!properties.contains(prefix + "path")) fail_at(track.where, "the track has no `path`");
    const std::string path = field("path").name();
    track.node = path.substr(0, path.find(':'));
    track.property = path.substr(std::min(track.node.size() + 1, path.size()));
    track.enabled = flag("enabled");
    track.wraps = flag("loop_wrap");
    if (const Variant mode = field("interp"); mode.type != Variant::Type::null) {
        if (!(mode.is_number() && mode.number >= 0 && mode.number <= 4))
            fail_at(track.where, "`interp` must be from 0 to 4");
        track.interpolation = static_cast<int>(mode.number);
    }

    const auto* const flat = std::ranges::find(flat_types, track.type, &Named<std::size_t>::name);
    const auto* const keyed = std::ranges::find(keyed_types, track.type, &Named<std::string_view>::name);
    if (properties.contains(prefix + "compressed_track")) {
        const auto pages = properties.find("_compression");
        track.type = "compressed " + track.type;
        track.opaque = fingerprint(pages == properties.end() ? "" : pages->second.text);
    } else if (!properties.contains(prefix + "keys")) {
        fail_at(track.where, "the track has no `keys`; the file is damaged or cut off");
    } else if (flat != flat_types.end()) {
        read_flat_keys(field("keys"), flat->value, track);
    } else if (keyed != keyed_types.end()) {
        read_listed_keys(field("keys"), keyed->value, track);
    } else {
        track.opaque = spell(field("keys"), *animation.file);
    }
    // Godot sorts a method track as it loads it, and trusts the others.
    if (track.type == "method") std::ranges::stable_sort(track.keys, {}, &SavedKey::seconds);
    if (!std::ranges::is_sorted(track.keys, {}, &SavedKey::seconds))
        fail_at(track.where, "the track's key times are out of order; sort the keys");
    return track;
}

void set_capture_ends(std::span<SavedTrack> tracks) {
    const auto captures = [](const SavedTrack& track) {
        return track.type == "value" && !track.keys.empty() && track.update == (track.file->godot3 ? 3 : 2);
    };
    double latest = 0;
    for (const SavedTrack& track : tracks) {
        if (captures(track) && track.enabled) latest = std::max(latest, track.keys[0].seconds);
    }
    for (SavedTrack& track : tracks) {
        if (captures(track)) track.captures_until = track.file->godot3 ? track.keys[0].seconds : latest;
    }
}

}  // namespace

std::vector<SavedTrack> read_saved_tracks(const Section& animation) {
    std::vector<SavedTrack> tracks;
    while (animation.properties.contains(fmt::format("tracks/{}/type", tracks.size())))
        tracks.push_back(read_saved_track(animation, fmt::format("tracks/{}/", tracks.size())));
    for (const auto& [name, property] : animation.properties) {
        if (!name.starts_with("tracks/")) continue;
        const auto index = try_integer(split(name, '/')[1]);
        if (!index || *index >= std::ssize(tracks))
            fail_at(property.where(), "{} follows no `tracks/{}/type`; tracks are numbered from 0 with no gap",
                    quote(name), tracks.size());
    }
    set_capture_ends(tracks);
    return tracks;
}

}  // namespace animstep::godot
