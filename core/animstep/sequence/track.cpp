#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/sequence/track.hpp>
#include <cstring>

namespace animstep {
namespace {

constexpr std::array<Named<TrackKind>, 16> track_kinds{{
    {"position", TrackKind::position},
    {"rotation", TrackKind::rotation},
    {"scale", TrackKind::scale},
    {"transform", TrackKind::transform},
    {"weights", TrackKind::weights},
    {"number", TrackKind::number},
    {"angle", TrackKind::angle},
    {"point", TrackKind::point},
    {"color", TrackKind::color},
    {"fade", TrackKind::fade},
    {"visible", TrackKind::visible},
    {"parent", TrackKind::parent},
    {"camera", TrackKind::camera},
    {"event", TrackKind::event},
    {"audio", TrackKind::audio},
    {"text", TrackKind::text},
}};

constexpr std::array<Named<ValueType>, 4> value_types{{{"plain", ValueType::plain},
                                                       {"switch", ValueType::on_off},
                                                       {"sprite", ValueType::sprite},
                                                       {"reference", ValueType::reference}}};

}  // namespace

std::string_view to_string(TrackKind kind) { return name_of(kind, track_kinds); }

std::string_view to_string(ValueType type) { return name_of(type, value_types); }
ValueType parse_value_type(std::string_view name) { return choose("value type", name, value_types); }
TrackKind parse_track_kind(std::string_view name) { return choose("track kind", name, track_kinds); }

Track without_keys(const Track& track) {
    return {.kind = track.kind,
            .name = track.name,
            .target = track.target,
            .muted = track.muted,
            .lanes = track.lanes,
            .where = track.where,
            .type = track.type};
}

void add_key(Track& track, Time time, std::span<const float> value, const KeyStyle& style) {
    if (!track.styles.empty() || style.teleport || style.curve.kind != CurveKind::linear) {
        track.styles.resize(track.size());
        track.styles.push_back(style);
    }
    track.times.push_back(time);
    track.values.insert(track.values.end(), value.begin(), value.end());
}

CurveKind stretch_after(const Track& track, std::size_t key) {
    if (key + 1 >= track.size() || !is_blended(track.kind)) return CurveKind::step;
    if (track.styles.empty()) return CurveKind::linear;
    return track.styles[key + 1].teleport ? CurveKind::step : track.styles[key].curve.kind;
}

bool jumps_at(const Track& track, std::size_t key) {
    return key > 0 && stretch_after(track, key - 1) == CurveKind::step &&
           !std::ranges::equal(track.value(key - 1), track.value(key));
}

bool is_shaped(const Track& track, std::size_t key) {
    const CurveKind kind = stretch_after(track, key);
    return kind != CurveKind::step && (kind != CurveKind::linear || is_in_degrees(track));
}

bool is_constant(const Track& track) {
    if (track.size() <= 1) return true;  // whatever its tangents
    const auto flat = [](const std::vector<float>& tangents) {
        return std::ranges::all_of(tangents, [](float slope) { return slope == 0; });
    };
    const std::span<const float> values = track.values;
    const std::span<const float> later = values.subspan(std::min(track.lanes, values.size()));
    // The bytes settle it far faster, but for 0 and -0.
    const bool same = later.empty() || std::memcmp(later.data(), values.data(), later.size_bytes()) == 0 ||
                      std::ranges::equal(later, values.first(later.size()));
    return same && flat(track.in_tangents) && flat(track.out_tangents);
}

std::optional<std::size_t> key_at(const Track& track, Time time) {
    const auto after = std::ranges::upper_bound(track.times, time);
    if (after == track.times.begin()) return {};
    return static_cast<std::size_t>(after - track.times.begin()) - 1;
}

Location key_location(const Track& track, std::size_t key) {
    return key < track.lines.size() ? Location{track.where.file, track.lines[key]} : track.where;
}

}  // namespace animstep
