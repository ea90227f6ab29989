// Reads Biovision motion capture.
#include <algorithm>
#include <animstep/base/parallel.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/readers.hpp>
#include <animstep/io/encoding.hpp>
#include <animstep/io/files.hpp>

#include <animstep/base/fail.hpp>
#include <animstep/formats/data_builder.hpp>
#include <animstep/sequence/float_time.hpp>
#include <cmath>
#include <tuple>
#include <utility>

namespace animstep {
namespace {

/// Words separated by white space; braces and colons stand alone.
class Words {
public:
    Words(std::string_view text, std::string file) : rest_(text), file_(std::move(file)) {}

    [[nodiscard]] Location where() const { return {file_, line_}; }
    [[nodiscard]] std::size_t bytes_left() const { return rest_.size(); }

    /// Empty at the end of the file.
    std::string_view next() {
        for (; !rest_.empty() && is_space(rest_[0]); rest_.remove_prefix(1)) line_ += rest_[0] == '\n' ? 1 : 0;
        std::size_t length = 0;
        while (length < rest_.size() && !is_space(rest_[length]) && !stands_alone(rest_[length])) ++length;
        return take(std::max<std::size_t>(length, 1));
    }

    [[nodiscard]] bool at_file_end() const { return rest_.find_first_not_of(" \t\n\x1A") == std::string_view::npos; }

    bool at_line_end() {
        while (!rest_.empty() && is_space(rest_[0]) && rest_[0] != '\n') rest_.remove_prefix(1);
        return rest_.empty() || rest_[0] == '\n';
    }

    /// A joint's name may hold spaces and colons.
    std::string_view name() { return trim(take(rest_.find_first_of("{\n"))); }

    void expect(std::string_view word) {
        const std::string_view found = next();
        if (!same_word(found, word)) fail_expecting(word, found);
    }

    float number() {
        const std::string_view word = next();
        if (word.empty()) fail_expecting("a number", word);
        const auto value = try_number(word);
        const bool usable = value && std::abs(*value) <= limits::magnitude;
        return static_cast<float>(usable ? *value : located(where(), [&] { return parse_number(word); }));
    }

    std::int64_t integer(std::int64_t least, std::int64_t most) {
        const std::string_view word = next();
        return located(where(), [&] { return parse_integer(word, least, most); });
    }

    [[noreturn]] void fail_expecting(std::string_view wanted, std::string_view found) const {
        if (found.empty()) fail_at(where(), "expected {}, but the file ends; it is cut off", wanted);
        fail_at(where(), "expected {}, found {}", wanted, quote(found));
    }

private:
    static bool stands_alone(char c) { return c == '{' || c == '}' || c == ':'; }

    std::string_view take(std::size_t length) {
        const std::string_view word = rest_.substr(0, length);
        rest_.remove_prefix(word.size());
        return word;
    }

    std::string_view rest_;
    std::string file_;
    std::uint32_t line_ = 1;
};

struct BvhChannel {
    std::size_t column = 0;
    int axis = 0;
};

/// Each list is in the file's order, which for rotations is the order they apply in.
struct Joint {
    std::vector<BvhChannel> positions;
    std::vector<BvhChannel> rotations;
    std::vector<BvhChannel> scales;
};

struct Skeleton {
    std::vector<Entity> entities;
    std::vector<Joint> joints;
    std::size_t columns = 0;
    std::vector<std::pair<EntityId, Vec3>> further_ends;  // a joint has one tip, which is its last End Site
};

Vec3 read_offset(Words& words) { return {words.number(), words.number(), words.number()}; }

void read_channels(Words& words, Joint& joint, std::size_t& columns) {
    constexpr std::array<std::string_view, 9> names{"Xposition", "Yposition", "Zposition", "Xrotation", "Yrotation",
                                                    "Zrotation", "Xscale",    "Yscale",    "Zscale"};
    for (std::int64_t left = words.integer(0, 9); left > 0; --left) {
        const std::string_view word = words.next();
        const auto index =
            static_cast<int>(located(words.where(), [&] { return choose_index("channel", word, names); }));
        auto& list = index < 3 ? joint.positions : index < 6 ? joint.rotations : joint.scales;
        list.push_back({columns++, index % 3});
    }
}

Skeleton read_hierarchy(Words& words) {
    Skeleton skeleton;
    // Some exporters put a title or a comment first.
    for (std::string_view word; !same_word(word = words.next(), "HIERARCHY");) {
        if (word.empty()) fail_at({words.where().file}, "this is not a BVH file: it has no HIERARCHY");
    }
    EntityId open = no_entity;
    for (std::string_view word; !same_word(word = words.next(), "MOTION") || open != no_entity;) {
        if (same_word(word, open == no_entity ? "ROOT" : "JOINT")) {
            if (skeleton.entities.size() == limits::entities)
                fail_at(words.where(), "there are more joints than the limit of {}", limits::entities);
            skeleton.entities.push_back({.name = std::string(words.name()), .parent = open});
            skeleton.joints.emplace_back();
            open = static_cast<EntityId>(skeleton.joints.size() - 1);
            words.expect("{");
            words.expect("OFFSET");
            skeleton.entities[open].rest.position = read_offset(words);
        } else if (open == no_entity) {
            words.fail_expecting("ROOT or MOTION", word);
        } else if (same_word(word, "CHANNELS")) {
            read_channels(words, skeleton.joints[open], skeleton.columns);
        } else if (same_word(word, "End")) {
            std::ignore = words.name();
            words.expect("{");
            words.expect("OFFSET");
            if (const auto earlier = std::exchange(skeleton.entities[open].tip, read_offset(words)))
                skeleton.further_ends.emplace_back(open, *earlier);
            words.expect("}");
        } else if (word == "}") {
            open = skeleton.entities[open].parent;
        } else {
            words.fail_expecting("JOINT, CHANNELS, End Site or }", word);
        }
    }
    if (skeleton.columns == 0) fail_at(words.where(), "the hierarchy has no channels");
    assign_ids(skeleton.entities);
    return skeleton;
}

Rate read_frame_time(Words& words, std::int64_t frames) {
    words.expect("Frame");
    words.expect("Time");
    words.expect(":");
    const std::string_view word = words.next();
    const double length = located(words.where(), [&] { return parse_number(word); });
    if (length == 0 && frames == 1) return {};
    if (length < 1e-6 || length > 1000)
        fail_at(words.where(), "the frame time {} is not from 0.000001 to 1000 seconds", quote(word));
    // Padding such as 0.0333330 says nothing about how precise the figure is.
    const std::string digits = trimmed_decimals(length, 12);
    return rate_from_frame_length(length,
                                  contains(digits, ".") ? static_cast<int>(digits.size() - digits.find('.') - 1) : 0);
}

/// At least `frames` rows. Mocap suits write one more than they say, and none is left unread.
std::vector<float> read_rows(Words& words, std::size_t frames, std::size_t columns) {
    if (frames * columns > words.bytes_left()) {
        fail_at(words.where(), "{} frames of {} numbers can't fit in what follows; the file is cut off", frames,
                columns);
    }
    std::vector<float> rows;
    rows.reserve(frames * columns);
    for (std::size_t frame = 0; frame < frames || !words.at_file_end(); ++frame) {
        if (frame == limits::baked_frames) fail_at(words.where(), "there are more frames than the limit of {}", frame);
        for (std::size_t column = 0; column < columns; ++column) {
            if (column > 0 && words.at_line_end()) {
                fail_at(words.where(), "frame {} has {} numbers, and the joints have {} channels{}", frame, column,
                        columns, words.bytes_left() <= 1 ? "; the file is cut off" : "");
            }
            rows.push_back(words.number());
        }
        if (!words.at_line_end())
            fail_at(words.where(), "frame {} has more numbers than the joints' {} channels", frame, columns);
    }
    if (rows.empty()) fail_at(words.where(), "the file has no frames");
    return rows;
}

Vec3 with_channels(Vec3 value, const std::vector<BvhChannel>& channels, const float* row) {
    for (const auto& [column, axis] : channels) value[axis] = row[column];
    return value;
}

/// Limbs keep their length, so channels that replace OFFSET sit near it, and channels that add to it sit near zero.
void warn_of_other_reading(const Skeleton& skeleton, const float* first_row, BvhPositions mode, Asset& asset) {
    std::size_t judged = 0;
    std::size_t against = 0;
    for (std::size_t i = 0; i < skeleton.joints.size(); ++i) {
        const Vec3 offset = skeleton.entities[i].rest.position;
        if (skeleton.entities[i].parent == no_entity || skeleton.joints[i].positions.size() != 3 || offset == Vec3(0))
            continue;
        const Vec3 value = with_channels({}, skeleton.joints[i].positions, first_row);
        const bool near_offset = distance_between(value, offset) < distance_between(value, {});
        ++judged;
        against += near_offset == (mode == BvhPositions::add) ? 1 : 0;
    }
    if (judged == 0 || against * 4 < judged * 3) return;
    const bool adding = mode == BvhPositions::add;
    asset.likely_bvh_positions = adding ? BvhPositions::replace : BvhPositions::add;
    warn(asset.diagnostics, {asset.file},
         "in {} of {} joints the position channels look meant to {} OFFSET; try --bvh-positions {}", against, judged,
         adding ? "replace" : "be added to", adding ? "replace" : "add");
}

void append_value(Track& track, const Joint& joint, const Vec3& offset, BvhPositions mode, const float* row) {
    if (track.kind == TrackKind::rotation) {
        glm::dquat turn(1, 0, 0, 0);
        for (const auto& [column, axis] : joint.rotations) turn *= about_axis(axis, row[column]);
        for (const float lane : lanes_of(Quat(turn))) track.values.push_back(lane);
        return;
    }
    const Vec3 value = track.kind == TrackKind::scale  ? with_channels(Vec3(1), joint.scales, row)
                       : mode == BvhPositions::replace ? with_channels(offset, joint.positions, row)
                                                       : offset + with_channels({}, joint.positions, row);
    track.values.insert(track.values.end(), {value.x, value.y, value.z});
}

}  // namespace

bool is_bvh(std::string_view head, std::string_view /*bytes*/) { return same_word(head.substr(0, 9), "hierarchy"); }

void read_bvh(std::string&& bytes, const Reading& reading) {
    const LoadOptions& options = reading.options;
    Asset& asset = reading.asset;
    const std::string text = decode_text(std::move(bytes), asset.file);
    Words words(text, asset.file);
    const Skeleton skeleton = read_hierarchy(words);
    words.expect("Frames");
    words.expect(":");
    const std::int64_t stated = words.integer(0, limits::baked_frames);
    const Location stated_at = words.where();
    const Rate rate = options.source_rate.value_or(read_frame_time(words, stated));
    const std::vector<float> rows = read_rows(words, stated, skeleton.columns);
    const auto frames = static_cast<std::int64_t>(rows.size() / skeleton.columns);
    if (frames != stated)
        warn(asset.diagnostics, stated_at, "the file says `Frames: {}` and has {} rows; all {} are used", stated,
             frames, frames);
    warn_of_other_reading(skeleton, rows.data(), options.bvh_positions, asset);

    std::vector<Time> times(frames);
    for (std::int64_t frame = 0; frame < frames; ++frame) times[frame] = frame_time(rate, frame);
    std::ignore = seconds(times.back().seconds());  // refuses a length past the limit
    Sequence clip{.name = valid_utf8(Path(asset.file).stem().string()),
                  .timing = {times.back()},
                  .rate = rate,
                  .entities = skeleton.entities,
                  .file = asset.file,
                  .guesses_frame = true};
    DataBuilder data;
    for (const auto& [joint, end] : skeleton.further_ends)
        data.add({skeleton.entities[joint].id, "further End Site"},
                 {numbers_text(std::array<double, 3>{end.x, end.y, end.z})});
    clip.data[bvh_data] = data.finish();
    for (EntityId entity = 0; entity < skeleton.joints.size(); ++entity) {
        const auto add = [&](TrackKind kind, std::size_t lanes, const std::vector<BvhChannel>& channels) {
            if (!channels.empty())
                clip.tracks.push_back({.kind = kind, .target = entity, .lanes = lanes, .where = {asset.file}});
        };
        add(TrackKind::position, 3, skeleton.joints[entity].positions);
        add(TrackKind::rotation, 4, skeleton.joints[entity].rotations);
        add(TrackKind::scale, 3, skeleton.joints[entity].scales);
    }
    if (clip.tracks.size() * times.size() > limits::keys)
        fail("the file holds more than the limit of {} keys", limits::keys);
    parallel_for(clip.tracks.size(), [&](std::size_t index) {
        Track& track = clip.tracks[index];
        track.times = times;
        track.values.reserve(times.size() * track.lanes);
        for (std::size_t frame = 0; frame < times.size(); ++frame) {
            append_value(track, skeleton.joints[track.target], clip.entities[track.target].rest.position,
                         options.bvh_positions, &rows[frame * skeleton.columns]);
        }
    });
    asset.clips.push_back(std::move(clip));
}

}  // namespace animstep
