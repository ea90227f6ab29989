// One thing's keys over time.
#pragma once

#include <animstep/base/error.hpp>
#include <animstep/base/time.hpp>
#include <animstep/sequence/curve.hpp>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace animstep {

/// An index into `Sequence::entities`.
using EntityId = std::uint32_t;
inline constexpr EntityId no_entity = std::numeric_limits<EntityId>::max();

enum class TrackKind : std::uint8_t {
    position,   ///< 3 lanes
    rotation,   ///< 4 lanes (x, y, z, w), or 1 (degrees about Z)
    scale,      ///< 3 lanes
    transform,  ///< all ten lanes
    weights,    ///< a lane for each morph target
    number,     ///< 1 lane
    angle,      ///< 1 lane, in degrees
    point,      ///< 2 or 3 lanes
    color,      ///< 4 lanes
    fade,       ///< held; 1 lane: the opacity of black over the picture, 0 to 255
    visible,    ///< held; 1 lane: 0 or 1
    parent,     ///< held; `entities`
    camera,     ///< held; `entities`
    event,      ///< `cues`
    audio,      ///< `cues`
    text,       ///< held; `texts`: what belongs to a name and can't be blended, such as a sprite
};

[[nodiscard]] constexpr bool moves_entity(TrackKind kind) { return kind <= TrackKind::transform; }
[[nodiscard]] constexpr bool is_value(TrackKind kind) { return kind >= TrackKind::number && kind <= TrackKind::color; }
[[nodiscard]] constexpr bool is_blended(TrackKind kind) { return kind <= TrackKind::color; }
[[nodiscard]] constexpr bool is_signal(TrackKind kind) { return kind == TrackKind::event || kind == TrackKind::audio; }
[[nodiscard]] constexpr bool has_target(TrackKind kind) {
    return kind <= TrackKind::weights || kind == TrackKind::visible || kind == TrackKind::parent;
}

/// What the values of a number or text track stand for. It changes how they are spoken of, and not how they play.
enum class ValueType : std::uint8_t {
    plain,
    on_off,     ///< a switch, such as a hitbox: 0 is off
    sprite,     ///< a picture, or its number in a sheet
    reference,  ///< another asset, such as a material
};

struct KeyStyle {
    Curve curve;
    bool teleport = false;  ///< the earlier value holds until this key, and the change is never blended

    friend bool operator==(const KeyStyle&, const KeyStyle&) = default;
};

/// What an event or audio key carries.
struct Cue {
    std::string name;
    std::optional<Time> until;  ///< makes it a range

    friend bool operator==(const Cue&, const Cue&) = default;
};

/// What an engine makes of a track besides its curve. Goldens and bakes don't hold it.
struct TrackOrigin {
    std::string path;  ///< as the engine's filters and scripts spell it
    /// A discrete track's keys. It sets its value as playback crosses one, and leaves it alone between them.
    std::vector<Time> set_at;
    std::vector<float> in_scene;  ///< the value before any track acts, if that is known
    bool outlasts_key = false;    ///< it blends from that value until after its first key
};

/// Keys as parallel arrays. Each array is empty or has an entry (for numbers, `lanes` entries) for every key.
struct Track {
    TrackKind kind = TrackKind::position;
    std::string name;
    EntityId target = no_entity;
    bool muted = false;
    std::size_t lanes = 0;

    std::vector<Time> times;  ///< rising; cues alone may come in any order
    std::vector<float> values;
    std::vector<KeyStyle> styles;    ///< empty means linear throughout
    std::vector<float> in_tangents;  ///< change a second, for cubic stretches
    std::vector<float> out_tangents;
    std::vector<EntityId> entities;
    std::vector<Cue> cues;

    Location where;
    std::vector<std::uint32_t> lines;  ///< of each key, in `where.file`

    std::vector<std::string> texts;  ///< a text track's values, or the arguments that each cue passes to its handler

    ValueType type = ValueType::plain;
    /// The times of the file's own keys, if a reader put others in their place to follow an engine's curve.
    std::vector<Time> times_in_file;
    TrackOrigin origin;

    [[nodiscard]] std::size_t size() const { return times.size(); }
    [[nodiscard]] std::span<const Time> keyed_times() const { return times_in_file.empty() ? times : times_in_file; }
    [[nodiscard]] bool plays() const { return !muted && !times.empty(); }
    [[nodiscard]] std::span<const float> value(std::size_t key) const { return {&values[key * lanes], lanes}; }
    [[nodiscard]] KeyStyle style(std::size_t key) const { return styles.empty() ? KeyStyle{} : styles[key]; }
};

[[nodiscard]] std::string_view to_string(TrackKind kind);
[[nodiscard]] std::string_view to_string(ValueType type);
[[nodiscard]] TrackKind parse_track_kind(std::string_view name);
[[nodiscard]] ValueType parse_value_type(std::string_view name);

/// The same kind, type, name, target and lanes, with no keys.
[[nodiscard]] Track without_keys(const Track& track);

void add_key(Track& track, Time time, std::span<const float> value, const KeyStyle& style = {});

/// What really shapes the stretch after `key`: `step` too where the next key is a teleport, or there is none.
[[nodiscard]] CurveKind stretch_after(const Track& track, std::size_t key);

/// Whether the value changes at `key` in no time at all.
[[nodiscard]] bool jumps_at(const Track& track, std::size_t key);

[[nodiscard]] constexpr bool is_in_degrees(const Track& track) {
    return track.kind == TrackKind::rotation && track.lanes == 1;
}

/// Whether the stretch after `key` is something other than a hold, a straight line or a slerp.
[[nodiscard]] bool is_shaped(const Track& track, std::size_t key);

/// Whether the track has one value at all times.
[[nodiscard]] bool is_constant(const Track& track);

/// The latest key at or before `time`.
[[nodiscard]] std::optional<std::size_t> key_at(const Track& track, Time time);

[[nodiscard]] Location key_location(const Track& track, std::size_t key);

}  // namespace animstep
