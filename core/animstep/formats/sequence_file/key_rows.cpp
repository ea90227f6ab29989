#include <animstep/base/limits.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/sequence_file/key_rows.hpp>
#include <animstep/sequence/channel.hpp>
#include <animstep/sequence/well_formed.hpp>

namespace animstep {

namespace {

/// The shortest digits that read back the same, less the zeros of "0.5" and "1e-07".
void append_short(std::string& row, float value) {
    const std::size_t digits = row.size() + (value < 0 ? 1 : 0);
    append_json(row, value);
    if (row.compare(digits, 2, "0.") == 0) row.erase(digits, 1);
    if (const std::size_t exponent = row.find("e-0", digits); exponent != std::string::npos) row.erase(exponent + 2, 1);
}

/// What `=` stands for in a first row, as a reader will have it. Empty for weights and degrees.
std::vector<float> rest_lanes(const Track& track, Transform rest) {
    if (!moves_entity(track.kind) || is_in_degrees(track)) return {};
    rest.rotation = normalised(rest.rotation);
    const std::array<float, transform_lanes> lanes = write_lanes(rest);
    const auto own = std::span(lanes).subspan(first_lane(track.kind), track.lanes);
    return {own.begin(), own.end()};
}

void append_row(std::string& text, const Track& track, std::size_t key, Rate rate, std::span<const float> before) {
    const std::int64_t frame = nearest_frame(rate, track.times[key]);
    text += frame_time(rate, frame) == track.times[key] ? std::to_string(frame) : to_string(track.times[key]) + "s";
    std::size_t needed = text.size();
    for (std::size_t lane = 0; lane < track.lanes; ++lane) {
        const float value = track.value(key)[lane];
        const bool repeats = !before.empty() && value == before[lane];
        text += repeats ? " =" : " ";
        if (repeats) continue;
        append_short(text, value);
        needed = text.size();
    }
    if (key > 0) text.resize(needed);  // the first row says how many lanes there are
}

void read_row(std::string_view row, Rate rate, const Transform& rest, Track& track) {
    const std::vector<std::string_view> words = split(row, ' ');
    const std::size_t given = words.size() - 1;
    const Time time = words[0].ends_with('s') ? parse_length(words[0], std::nullopt)
                                              : parse_length(std::string(words[0]) + "f", rate);
    if (track.times.empty()) track.lanes = given;
    if (given > track.lanes || !has_right_lanes(track))
        fail("a {} key can't have {} here", to_string(track.kind), counted(given, "number"));
    if (!track.times.empty() && time <= track.times.back())
        fail("key times are out of order: {} comes after {}; sort the keys", describe(time),
             describe(track.times.back()));
    if (track.values.size() + track.lanes > limits::numbers)
        fail("the track has more than the limit of {} numbers", limits::numbers);
    const std::vector<float> first = track.times.empty() ? rest_lanes(track, rest) : std::vector<float>{};
    for (std::size_t lane = 0; lane < track.lanes; ++lane) {
        const bool repeats = lane >= given || words[lane + 1] == "=";
        if (repeats && track.times.empty() && first.empty()) fail("`=` has nothing to repeat here; write the number");
        track.values.push_back(!repeats        ? parse_float(words[lane + 1])
                               : first.empty() ? track.values[track.values.size() - track.lanes]
                                               : first[lane]);
    }
    track.times.push_back(time);
}

}  // namespace

bool fits_in_rows(const Track& track) {
    return track.kind <= TrackKind::weights && track.plays() && track.name.empty() && track.styles.empty() &&
           track.in_tangents.empty() && track.out_tangents.empty();
}

Json rows_json(const Sequence& sequence, const Track& track) {
    std::string text =
        fmt::format(R"(["{}",{})", to_string(track.kind), Json(sequence.entities[track.target].id).one_line());
    const std::vector<float> rest = rest_lanes(track, sequence.entities[track.target].rest);
    for (std::size_t key = 0; key < track.size(); ++key) {
        text += track.size() > 2 ? ",\n\"" : ",\"";
        append_row(text, track, key, sequence.rate, key == 0 ? rest : track.value(key - 1));
        text += '"';
    }
    return Json::raw(text + "]");
}

Track read_rows(const Node& node, Rate rate, const EntityIndex& entities) {
    const std::vector<Node> items = node.items();
    if (items.size() < 3) node.fail("a track is a map with `kind` and `keys`, or a list of a kind, a target and rows");
    Track track{.kind = items[0].as(parse_track_kind), .where = node.where()};
    track.target = entities.find(items[1], "track targets");
    if (track.kind > TrackKind::weights || track.target == no_entity)
        node.fail("only an entity's position, rotation, scale, transform or weights can be a list of rows");
    for (const Node& row : std::span(items).subspan(2)) {
        row.blame([&] { read_row(row.text(), rate, entities[track.target].rest, track); });
        track.lines.push_back(row.line());
    }
    return track;
}

Json tight_list(std::span<const Json> items) {
    if (items.empty()) return Json::array();
    std::string text;
    for (const Json& item : items) {
        text += text.empty() ? "[\n" : ",\n";
        bool in_string = false;
        bool escaped = false;
        for (const char c : item.one_line()) {
            if (c == '"' && !escaped) in_string = !in_string;
            escaped = c == '\\' && !escaped;
            if (in_string || c != ' ') text += c;
        }
    }
    return Json::raw(text + "\n]");
}

}  // namespace animstep
