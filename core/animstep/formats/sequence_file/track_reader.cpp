#include <algorithm>
#include <animstep/base/limits.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/sequence_file/key_rows.hpp>
#include <animstep/formats/sequence_file/packed_keys.hpp>
#include <animstep/formats/sequence_file/reader.hpp>

namespace animstep {
namespace {

std::vector<float> lanes_from(const Vec3& v) { return {v.x, v.y, v.z}; }

Curve read_curve(const Node& node) {
    if (node.is_scalar()) return node.as(parse_curve);
    const std::vector<float> controls = node.numbers(4, 4);
    return node.blame([&] { return bezier_curve({controls[0], controls[1], controls[2], controls[3]}); });
}

/// The quaternion stays as written, so that `check` can judge it; sampling normalises it.
std::vector<float> read_transform(const Node& node, Diagnostics& warnings) {
    const std::vector<float> given = node.numbers(0, transform_lanes);
    const std::size_t used = given.size() == transform_lanes ? transform_lanes
                             : given.size() >= scale_lane    ? scale_lane
                                                             : std::min(given.size(), rotation_lane);
    if (used < given.size() && warnings.size() < 20) {
        warn(warnings, node.where(),
             "only {} of these {} numbers count; a transform is 3 for position, 4 for a quaternion, 3 for scale", used,
             given.size());
    }
    std::array<float, transform_lanes> lanes = write_lanes({});
    std::copy_n(given.begin(), used, lanes.begin());
    return {lanes.begin(), lanes.end()};
}

std::vector<float> read_value(const Node& node, TrackKind kind, Diagnostics& warnings) {
    switch (kind) {
        case TrackKind::position:
            return lanes_from(read_position(node));
        case TrackKind::scale:
            return lanes_from(read_scale(node));
        case TrackKind::rotation:
            return read_rotation_lanes(node);
        case TrackKind::transform:
            return read_transform(node, warnings);
        case TrackKind::weights:
            return node.numbers(1, limits::morph_targets);
        case TrackKind::point:
            return node.numbers(2, 3);
        case TrackKind::color: {
            const Color color = read_color(node);
            return {color.r, color.g, color.b, color.a};
        }
        case TrackKind::visible:
            return {node.text() == "1" || (node.text() != "0" && node.boolean()) ? 1.0F : 0.0F};
        case TrackKind::fade:
            return {static_cast<float>(node.integer(0, 255))};
        default:
            return node.numbers(1, 1);
    }
}

/// Missing lanes have no slope.
void read_tangent(const std::optional<Node>& node, const Track& track, std::vector<float>& tangents) {
    if (!node) return;
    const bool may_be_short = track.kind == TrackKind::transform || track.kind == TrackKind::position ||
                              track.kind == TrackKind::scale || track.kind == TrackKind::color;
    std::vector<float> slopes = node->numbers(may_be_short && node->is_list() ? 2 : 1, track.lanes);
    if (track.kind == TrackKind::scale && node->is_scalar()) slopes.assign(track.lanes, slopes[0]);
    if (slopes.size() != track.lanes && !(may_be_short && node->is_list())) {
        node->fail("a tangent has as many numbers as the value: {}", track.lanes);
    }
    tangents.resize(track.values.size() - track.lanes);
    tangents.insert(tangents.end(), slopes.begin(), slopes.end());
}

/// Before it is put on a frame that is within a nanosecond.
Time as_written(const Node& key, Rate rate) {
    const Node node = key.at("time");
    return node.as(parse_length, lower(trim(node.text())).ends_with('f') ? std::optional(rate) : std::nullopt);
}

/// `keys` are all the track's, of which it has those before this one.
Time read_rising_time(std::span<const Node> keys, Track& track, Rate rate) {
    const std::size_t index = track.size();
    const Node node = keys[index].at("time");
    const Time time = node.as(parse_length, rate);
    if (index == 0 || time > track.times.back()) return time;
    // A glTF's jump can put two keys that close to one frame, and then neither moves.
    const Time earlier = as_written(keys[index - 1], rate);
    if (as_written(keys[index], rate) > earlier && (index == 1 || earlier > track.times[index - 2])) {
        track.times.back() = earlier;
        return as_written(keys[index], rate);
    }
    if (time == track.times.back()) {
        node.fail("the key time {} is repeated; for a jump, use one key with `teleport: true` or `curve: step`",
                  describe(time));
    }
    node.fail("key times are out of order: {} comes after {}; sort the keys", describe(time),
              describe(track.times.back()));
}

void read_numeric_key(std::span<const Node> keys, Rate rate, const Curve& usual_curve, Track& track,
                      Diagnostics& warnings) {
    const Node& key = keys[track.size()];
    if (is_blended(track.kind)) key.allow("a key", {"time", "value", "curve", "in", "out", "teleport"});
    if (!is_blended(track.kind)) key.allow("a key of this kind", {"time", "value"});
    const Time time = read_rising_time(keys, track, rate);
    const Node node = key.at("value");
    const std::vector<float> value = read_value(node, track.kind, warnings);
    if (track.times.empty()) track.lanes = value.size();
    if (value.size() != track.lanes) {
        if (track.kind == TrackKind::rotation) node.fail("a rotation track holds degrees or quaternions, not both");
        node.fail("this key has {} and the track's first key has {}", counted(value.size(), "number"), track.lanes);
    }
    const auto curve = key.find("curve");
    const auto teleport = key.find("teleport");
    add_key(track, time, value, {curve ? read_curve(*curve) : usual_curve, teleport && teleport->boolean()});
    read_tangent(key.find("in"), track, track.in_tangents);
    read_tangent(key.find("out"), track, track.out_tangents);
}

void read_entity_key(std::span<const Node> keys, Rate rate, const EntityIndex& entities, Track& track) {
    const Node& key = keys[track.size()];
    key.allow("a key of this kind", {"time", "name", "value"});
    const Node name = key.find("name") || !key.find("value") ? key.at("name") : key.at("value");
    track.times.push_back(read_rising_time(keys, track, rate));
    track.entities.push_back(
        entities.find(name, track.kind == TrackKind::parent ? "the new parent is" : "the camera is"));
}

void read_cue_key(const Node& key, Rate rate, Track& track) {
    key.allow("an event key", {"time", "name", "until", "arguments"});
    if (const auto arguments = key.find("arguments")) {
        track.texts.resize(track.size());
        track.texts.push_back(arguments->string());
    }
    const auto name = key.find("name");
    const auto until = key.find("until");
    track.times.push_back(key.at("time").as(parse_time, rate));
    track.cues.push_back(
        {name ? name->string() : track.name, until ? std::optional(until->as(parse_time, rate)) : std::nullopt});
    if (track.cues.back().name.empty()) key.fail("an event needs a `name`, on the key or on its track");
}

void read_text_key(std::span<const Node> keys, Rate rate, Track& track) {
    const Node& key = keys[track.size()];
    key.allow("a key of this kind", {"time", "value"});
    track.times.push_back(read_rising_time(keys, track, rate));
    track.texts.push_back(key.at("value").string());
}

void finish_tangents(const Node& node, Track& track, Diagnostics& warnings) {
    if (track.in_tangents.empty() && track.out_tangents.empty()) return;
    track.in_tangents.resize(track.values.size());
    track.out_tangents.resize(track.values.size());
    if (std::ranges::none_of(track.styles,
                             [](const KeyStyle& style) { return style.curve.kind == CurveKind::cubic; })) {
        warn(warnings, node.where(),
             "the track's `in` and `out` tangents do nothing, because no key has `curve: cubic`");
    }
}

}  // namespace

EntityIndex::EntityIndex(const std::vector<Entity>& entities) : entities_(entities) {
    for (const Entity& entity : entities) {
        by_id_.emplace(entity.id, static_cast<EntityId>(ids_.size()));
        ids_.emplace_back(entity.id);
    }
}

EntityId EntityIndex::find(const Node& node, std::string_view phrase) const {
    if (node.is_null()) return no_entity;
    if (const auto found = by_id_.find(node.text()); found != by_id_.end()) return found->second;
    node.fail("{} {}, which is not an entity{}", phrase, quote(node.text()),
              ids_.empty() ? "; declare it under `entities`" : suggestion(node.text(), ids_));
}

Vec3 read_position(const Node& node) {
    const std::vector<float> v = node.numbers(2, 3);
    return {v[0], v[1], v.size() > 2 ? v[2] : 0};
}

std::vector<float> read_rotation_lanes(const Node& node) {
    if (node.is_scalar()) return node.numbers(1, 1);
    std::vector<float> lanes = node.numbers(3, 4);
    if (lanes.size() == 3) node.fail("a rotation is a quaternion [x, y, z, w] or one angle about Z, not three angles");
    return lanes;
}

Vec3 read_scale(const Node& node) {
    if (node.is_scalar()) return Vec3(node.number());
    const std::vector<float> v = node.numbers(2, 3);
    return {v[0], v[1], v.size() > 2 ? v[2] : 1};
}

Color read_color(const Node& node) {
    if (!node.is_list()) return node.as(parse_color);
    const std::vector<float> v = node.numbers(3, 4);
    return {v[0], v[1], v[2], v.size() > 3 ? v[3] : 1};
}

Track read_track(const Node& node, Rate rate, const EntityIndex& entities, Diagnostics& warnings) {
    if (node.is_list()) return read_rows(node, rate, entities);
    node.allow("a track", {"kind", "target", "name", "keys", "muted", "curve", "type", "packed"});
    Track track{.kind = node.at("kind").as(parse_track_kind), .where = node.where()};
    if (const auto value = node.find("name")) track.name = value->string();
    if (const auto value = node.find("type")) {
        track.type = value->as(parse_value_type);
        const TrackKind kind = track.type == ValueType::on_off ? TrackKind::number : TrackKind::text;
        if (track.type != ValueType::plain && track.kind != kind &&
            (track.type != ValueType::sprite || track.kind != TrackKind::number))
            value->fail("a {} needs `kind: {}`", to_string(track.type), to_string(kind));
    }
    if (const auto value = node.find("muted")) track.muted = value->boolean();
    if (const auto value = node.find("target")) track.target = entities.find(*value, "track targets");
    if (has_target(track.kind) && track.target == no_entity)
        node.fail("a {} track needs a `target`", to_string(track.kind));
    if (!has_target(track.kind)) track.target = no_entity;
    if ((is_value(track.kind) || track.kind == TrackKind::text) && track.name.empty())
        node.fail("a {} track needs a `name` for its value", to_string(track.kind));

    if (const auto packed = node.find("packed")) {
        if (node.find("keys")) packed->fail("a track has `keys` or `packed`, and not both");
        read_packed_keys(*packed, track);
        return track;
    }
    const auto curve = node.find("curve");
    if (curve && !is_blended(track.kind)) curve->fail("a {} track has no curves", to_string(track.kind));
    const Curve usual_curve = curve ? read_curve(*curve) : Curve{};
    const std::vector<Node> keys = node.items("keys");
    for (const Node& key : keys) {
        if (is_signal(track.kind)) {
            read_cue_key(key, rate, track);
        } else if (track.kind == TrackKind::text) {
            read_text_key(keys, rate, track);
        } else if (track.kind == TrackKind::parent || track.kind == TrackKind::camera) {
            read_entity_key(keys, rate, entities, track);
        } else {
            read_numeric_key(keys, rate, usual_curve, track, warnings);
        }
        track.lines.push_back(key.line());
    }
    if (!track.texts.empty()) track.texts.resize(track.size());
    finish_tangents(node, track, warnings);
    return track;
}

}  // namespace animstep
