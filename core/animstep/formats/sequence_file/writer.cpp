#include <animstep/base/parallel.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/formats/sequence_file/data_rows.hpp>
#include <animstep/formats/sequence_file/key_rows.hpp>
#include <animstep/formats/sequence_file/packed_keys.hpp>
#include <animstep/formats/sequence_file/reader.hpp>
#include <animstep/formats/sequence_file/writer.hpp>

namespace animstep {
namespace {

Json vector_json(const Vec3& v) { return Json::numbers(std::array{v.x, v.y, v.z}); }

Json reference_json(const Sequence& sequence, EntityId entity) {
    return entity == no_entity ? Json() : Json(sequence.entities[entity].id);
}

Json color_json(const Color& color) {
    const std::string hex = to_string(color);
    return parse_color(hex) == color ? Json(hex) : Json::numbers(std::array{color.r, color.g, color.b, color.a});
}

Json entity_json(const Sequence& sequence, const Entity& entity, const Entity& base) {
    Json json = Json::object({{"name", entity.name}});
    if (entity.id != entity.name) json.set("id", entity.id);
    if (entity.parent != base.parent) json.set("parent", reference_json(sequence, entity.parent));
    if (entity.follow != base.follow) json.set("follow", reference_json(sequence, entity.follow));
    if (entity.rest.position != base.rest.position) json.set("position", vector_json(entity.rest.position));
    if (entity.rest.rotation != base.rest.rotation) json.set("rotation", Json::numbers(lanes_of(entity.rest.rotation)));
    if (entity.rest.scale != base.rest.scale) json.set("scale", vector_json(entity.rest.scale));
    if (entity.weights != base.weights) json.set("weights", Json::numbers(entity.weights));
    if (entity.visible != base.visible) json.set("visible", entity.visible);
    if (entity.interpolate != base.interpolate) json.set("interpolate", entity.interpolate);
    if (entity.fov && entity.fov != base.fov) json.set("fov", entity.fov);
    if (entity.lens != base.lens) {
        Json lens = Json::object();
        for (const auto& [name, number] : entity.lens) lens.set(name, number);
        json.set("lens", std::move(lens));
    }
    if (entity.shape != base.shape) json.set("shape", to_string(entity.shape));
    if (entity.size != base.size) json.set("size", vector_json(entity.size));
    if (entity.color && entity.color != base.color) json.set("color", color_json(*entity.color));
    if (entity.tip && entity.tip != base.tip) json.set("tip", vector_json(*entity.tip));
    return json;
}

void append_lanes(std::string& line, const Track& track, const std::vector<float>& all, std::size_t key) {
    const std::span<const float> lanes = std::span(all).subspan(key * track.lanes, track.lanes);
    if (track.kind == TrackKind::visible) {
        line += lanes[0] != 0 ? "true" : "false";
    } else if (track.lanes == 1 && track.kind != TrackKind::weights) {
        append_json(line, lanes[0]);
    } else {
        append_json(line, lanes);
    }
}

/// Built as text, because a clip has hundreds of thousands of these.
Json key_json(const Sequence& sequence, const Track& track, std::size_t key) {
    std::string line = "{\"time\": " + to_string(track.times[key]);
    if (!track.values.empty()) append_lanes(line += ", \"value\": ", track, track.values, key);
    if (!track.entities.empty()) line += ", \"name\": " + reference_json(sequence, track.entities[key]).one_line();
    if (!track.cues.empty()) {
        line += ", \"name\": " + Json(track.cues[key].name).one_line();
        if (const auto until = track.cues[key].until) line += ", \"until\": " + to_string(*until);
    }
    if (track.kind == TrackKind::text) {
        line += ", \"value\": " + Json(track.texts[key]).one_line();
    } else if (!track.texts.empty() && !track.texts[key].empty()) {
        line += ", \"arguments\": " + Json(track.texts[key]).one_line();
    }
    const auto [curve, teleport] = track.style(key);
    if (curve.kind == CurveKind::bezier) {
        append_json(line += ", \"curve\": ", curve.controls);
    } else if (curve.kind != CurveKind::linear) {
        line += ", \"curve\": " + Json(curve_name(curve)).one_line();
    }
    if (!track.in_tangents.empty()) append_lanes(line += ", \"in\": ", track, track.in_tangents, key);
    if (!track.out_tangents.empty()) append_lanes(line += ", \"out\": ", track, track.out_tangents, key);
    line += teleport ? ", \"teleport\": true}" : "}";
    return Json::raw(std::move(line));
}

Json list_json(std::vector<Json> items, bool golden) {
    if (golden) return tight_list(items);
    Json array = Json::array();
    for (Json& item : items) array.push(std::move(item));
    return array;
}

Json track_json(const Sequence& sequence, const Track& track, bool golden) {
    Json json = Json::object({{"kind", to_string(track.kind)}});
    if (track.target != no_entity) json.set("target", reference_json(sequence, track.target));
    if (!track.name.empty()) json.set("name", track.name);
    if (track.type != ValueType::plain) json.set("type", to_string(track.type));
    if (track.muted) json.set("muted", true);
    if (golden && is_worth_packing(track)) return json.set("packed", packed_keys_json(track));
    std::vector<Json> keys;
    for (std::size_t key = 0; key < track.size(); ++key) keys.push_back(key_json(sequence, track, key));
    json.set("keys", list_json(std::move(keys), golden));
    return json;
}

Json rule_json(const Sequence& sequence, const Rule& rule) {
    const Json by = rule.by == Gap::time ? Json(rule.time) : Json(rule.by == Gap::step ? "step" : "frame");
    switch (rule.kind) {
        case RuleKind::order:
            return Json::object({{"order", Json::array(rule.events)}});
        case RuleKind::apart:
            return Json::object({{"apart", Json::array(rule.events)}, {"by", by}});
        case RuleKind::late:
            return Json::object({{"late", rule.events[0]}, {"max", rule.time}});
        case RuleKind::seen:
            return Json::object({{"seen", rule.events[0]}, {"by", by}});
        case RuleKind::while_visible:
        case RuleKind::while_camera:
            return Json::object(
                {{"during", rule.events[0]},
                 {rule.kind == RuleKind::while_camera ? "camera" : "visible", reference_json(sequence, rule.entity)}});
        case RuleKind::count:
            break;
    }
    Json json = Json::object({{"count", rule.events[0]}});
    if (rule.least) json.set(rule.least == rule.most ? "is" : "min", rule.least);
    if (rule.most && rule.least != rule.most) json.set("max", rule.most);
    return json;
}

void add_settings(const Sequence& sequence, Json& root) {
    root.set("name", sequence.name);
    if (sequence.scenes.empty()) root.set("duration", sequence.timing.duration);
    root.set("rate", sequence.rate);
    if (sequence.scenes.empty()) root.set("loop", to_string(sequence.timing.loop));
    if (sequence.timing.laps) root.set("laps", sequence.timing.laps);
    if (sequence.min_fps) root.set("min_fps", *sequence.min_fps);
    if (sequence.view) root.set("view", Json::numbers(std::array{sequence.view->x, sequence.view->y}));
    if (sequence.units) root.set("units", units_name(*sequence.units));
    if (sequence.up != Up::y) root.set("up", to_string(sequence.up));
    if (sequence.left_handed) root.set("left_handed", true);
    if (sequence.fade_in > Time{}) root.set("fade_in", sequence.fade_in);
    if (sequence.fade_out > Time{}) root.set("fade_out", sequence.fade_out);
}

/// A golden is committed, so it goes without indentation, and with rows for the tracks that can have them.
Json sequence_json(const Sequence& sequence, std::span<const Entity> base, Json root, bool golden) {
    add_settings(sequence, root);
    if (!sequence.scenes.empty()) {
        root.set("scenes", Json::array(sequence.scenes, [&](const Sequence& scene) {
                     return sequence_json(scene, {}, Json::object(), golden);
                 }));
        return root;
    }
    std::vector<Json> entities;
    for (std::size_t i = 0; i < sequence.entities.size(); ++i) {
        const Entity& entity = sequence.entities[i];
        Json json = entity_json(sequence, entity, i < base.size() ? base[i] : Entity{});
        const bool only_named = json.size() == (entity.id == entity.name ? 1 : 2);
        if (i >= base.size() || !only_named) entities.push_back(std::move(json));
    }
    root.set("entities", list_json(std::move(entities), golden));

    std::vector<Json> tracks(sequence.tracks.size());
    parallel_for(tracks.size(), [&](std::size_t i) {
        const Track& track = sequence.tracks[i];
        tracks[i] = golden && fits_in_rows(track) ? rows_json(sequence, track) : track_json(sequence, track, golden);
    });
    root.set("tracks", list_json(std::move(tracks), golden));
    if (!sequence.rules.empty()) {
        root.set("rules", Json::array(sequence.rules, [&](const Rule& rule) { return rule_json(sequence, rule); }));
    }
    add_data_json(sequence, root);
    return root;
}

}  // namespace

Json overlay_json(const Sequence& sequence, std::span<const Entity> base, Json root) {
    return sequence_json(sequence, base, std::move(root), false);
}

std::string write_sequence_json(const Sequence& sequence, const GoldenMark& golden) {
    Json root = Json::object({{"animstep", format_version}});
    if (!golden.of.empty()) root.set("golden_of", golden.of).set("golden_version", golden.version);
    if (golden.surface) root.set("surface", golden.surface);
    return sequence_json(sequence, {}, std::move(root), !golden.of.empty()).pretty();
}

}  // namespace animstep
