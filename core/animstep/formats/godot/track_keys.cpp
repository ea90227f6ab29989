#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/trig.hpp>
#include <animstep/formats/godot/track_keys.hpp>
#include <glm/common.hpp>

namespace animstep::godot {
namespace {

Blend blend_of(const SavedTrack& track, const Numbers& form) {
    using Type = Numbers::Type;
    if (track.type == "bezier") return Blend::bezier;
    const bool godot3 = track.file->godot3;
    if (is_discrete(track) || track.interpolation == 0 || (godot3 && form.type == Type::boolean)) return Blend::nearest;
    const bool has_cubic = !godot3 || form.type == Type::real || form.type == Type::quaternion;
    return track.interpolation % 2 == 0 && has_cubic ? Blend::cubic : Blend::linear;
}

/// Godot 3 drops the fraction, and Godot 4 rounds.
void round_motion(Motion& motion, const Numbers& form, bool godot3, const Sequence& clip) {
    Motion rounded{motion.breaks,
                   [smooth = motion.at, boolean = form.type == Numbers::Type::boolean, godot3](Time time) {
                       const Lanes value = smooth(time);
                       if (boolean) return Lanes(value.x >= 0.5 ? 1 : 0, 0, 0, 0);
                       return glm::sign(value) * glm::floor(glm::abs(value) + (godot3 ? 0 : 0.5)) + 0.0;
                   }};
    // A count that runs into thousands is left as a ramp.
    if (break_at_jumps(rounded, clip.timing.duration, clip.rate)) motion = std::move(rounded);
}

const Variant& member(const SavedKey& key, std::string_view name, const SavedTrack& track) {
    const Variant* value = key.value.find(name);
    if (value == nullptr) fail_at({track.where.file, key.value.line}, R"(this {} key has no "{}")", track.type, name);
    return *value;
}

std::string sound_of(const SavedKey& key, const SavedTrack& track) {
    std::string text = spell(member(key, "stream", track), *track.file, track.namer);
    for (const char* name : {"start_offset", "end_offset"}) {
        if (const Variant* offset = key.value.find(name); offset != nullptr && offset->number != 0)
            text += fmt::format(", {} {:.6g}", name, offset->number);
    }
    return text;
}

}  // namespace

Time clip_time(double saved, const Sequence& clip) {
    const Time time = seconds(saved);
    const Time slack = std::clamp(abs(time) / 200'000, nanoseconds(1000), nanoseconds(100'000));
    return abs(time - clip.timing.duration) <= slack ? clip.timing.duration : snap_to_frame(clip.rate, time, slack);
}

bool is_discrete(const SavedTrack& track) {
    return track.type == "value" && track.update != 0 && !track.captures_until;
}

bool starts_late(const SavedTrack& track, const Sequence& clip) {
    // Godot 3 waits for a blended track's first key too, unless it has no other.
    const bool blends = track.keys.size() > 1 && clip_time(track.keys[1].seconds, clip) <= clip.timing.duration;
    return track.type != "bezier" && ((track.file->godot3 && blends) || is_discrete(track)) && !track.captures_until &&
           clip.timing.loop == Loop::once && clip_time(track.keys[0].seconds, clip) > Time{};
}

bool depends_on_the_way(const SavedTrack& track, const Sequence& clip) {
    if (!is_discrete(track) || clip.timing.loop == Loop::once) return false;
    return clip_time(track.keys[0].seconds, clip) > Time{} ||
           (clip.timing.loop == Loop::pingpong && track.keys.size() > 1);
}

std::optional<Numbers> common_numbers(const SavedTrack& track) {
    using Type = Numbers::Type;
    if (track.type != "value") return Numbers{};
    std::optional<Numbers> common = numbers_of(track.keys[0].value);
    for (const SavedKey& key : track.keys) {
        const auto each = numbers_of(key.value);
        if (!each || !common || each->count != common->count) return {};
        if (each->type == common->type) continue;
        if (std::max(each->type, common->type) > Type::whole) return {};
        common->type = Type::real;
    }
    return common;
}

Motion blended_motion(const SavedTrack& track, std::span<const Lanes> values, const Numbers& form,
                      const std::optional<Lanes>& rest, const Sequence& clip) {
    using Type = Numbers::Type;
    const bool godot3 = track.file->godot3;
    const bool angle = track.interpolation >= 3 && track.type == "value" && form.type == Type::real &&
                       form.count == 1 && !is_discrete(track);
    Keys keys{
        .blend = blend_of(track, form),
        .quantity = form.type == Type::quaternion ? Quantity::quaternion
                    : angle                       ? Quantity::radians
                                                  : Quantity::plain,
        .wraps = track.wraps || is_discrete(track),
        .godot3 = godot3,
        .before = track.captures_until || starts_late(track, clip) ? rest : std::nullopt,
        .captures_until = track.captures_until ? std::optional(clip_time(*track.captures_until, clip)) : std::nullopt};
    for (std::size_t i = 0; i < values.size(); ++i) {
        const SavedKey& saved = track.keys[i];
        Key& key = keys.keys.emplace_back(Key{clip_time(saved.seconds, clip), values[i], saved.transition});
        if (i > 0) key.time = std::max(key.time, keys.keys[i - 1].time);
        if (keys.blend != Blend::bezier) continue;
        key.in = {saved.value.items[1].number, saved.value.items[2].number};
        key.out = {saved.value.items[3].number, saved.value.items[4].number};
    }
    const bool rounds = keys.blend != Blend::nearest && (form.type == Type::whole || form.type == Type::boolean);
    Motion motion = motion_of(std::move(keys), clip.timing);
    if (rounds) round_motion(motion, form, godot3, clip);
    // Godot gives an angle from 0 to a full turn, which makes no difference to a rotation in radians.
    if (angle && track.property != "rotation" && !track.property.starts_with("rotation:") && values.size() > 1) {
        motion.at = [unwound = motion.at](Time time) {
            const double radians = unwound(time).x;
            return Lanes(radians - 2 * portable::pi * std::floor(radians / (2 * portable::pi)), 0, 0, 0);
        };
    }
    return motion;
}

TrackOrigin origin_of(const SavedTrack& track, const Sequence& clip) {
    TrackOrigin origin{.path = track.property.empty() ? track.node : track.node + ":" + track.property,
                       .outlasts_key = track.captures_until && *track.captures_until > track.keys[0].seconds};
    // Godot 3 is sampled as it seeks, which doesn't depend on the way there.
    const bool is_set_in_passing = is_discrete(track) && !track.file->godot3;
    for (const SavedKey& key : is_set_in_passing ? std::span(track.keys) : std::span<const SavedKey>()) {
        const Time time = std::max(clip_time(key.seconds, clip), Time{});
        if (time <= clip.timing.duration && (origin.set_at.empty() || time > origin.set_at.back()))
            origin.set_at.push_back(time);
    }
    return origin;
}

Track text_track(const SavedTrack& track, std::string name, const Sequence& clip) {
    Track texts{
        .kind = TrackKind::text, .name = std::move(name), .where = track.where, .origin = origin_of(track, clip)};
    if (starts_late(track, clip)) hold_text(texts, {}, "as in the scene");
    const bool wraps = clip.timing.loop == Loop::loop && (track.wraps || is_discrete(track));
    for (const SavedKey& key : track.keys) {
        const Time time = clip_time(key.seconds, clip);
        if (time > clip.timing.duration) break;
        std::string text = spell(key.value, *track.file, track.namer);
        const bool reference = key.value.type == Variant::Type::null || key.value.text.ends_with("Resource");
        if (key.value.text.ends_with("Resource"))
            texts.type = track.property.ends_with("texture") ? ValueType::sprite : ValueType::reference;
        if (!is_discrete(track) && track.interpolation != 0 && !reference && track.keys.size() > 1) {
            text += fmt::format(" (at {:.6g} s, interp {}, easing {:.6g}{})", time.seconds(), track.interpolation,
                                key.transition, wraps ? ", wrapping" : "");
        }
        hold_text(texts, time, std::move(text));
    }
    if (wraps && texts.times[0] > Time{}) {
        texts.times.insert(texts.times.begin(), Time{});
        texts.texts.insert(texts.texts.begin(), std::string(texts.texts.back()));
    }
    return texts;
}

Track event_track(const SavedTrack& track, const std::string& node, const Sequence& clip) {
    Track events{.kind = track.type == "audio" ? TrackKind::audio : TrackKind::event,
                 .muted = !track.enabled,
                 .where = track.where,
                 .origin = origin_of(track, clip)};
    for (const SavedKey& key : track.keys) {
        std::string name = track.type == "audio" ? node.substr(node.rfind('/') + 1) : "play";
        std::string arguments;
        if (track.type == "method") {
            name = member(key, "method", track).name();
            const Variant& given = member(key, "args", track);
            for (const Variant& each : given.items)
                arguments += (arguments.empty() ? "" : ", ") + spell(each, *track.file, track.namer);
        } else {
            arguments = track.type == "audio" ? sound_of(key, track) : spell(key.value, *track.file, track.namer);
        }
        // The same call on another node is another event.
        if (!node.empty() && (track.type != "audio" || node != name))
            arguments += (arguments.empty() ? "on " : " on ") + node;
        events.times.push_back(clip_time(key.seconds, clip));
        events.cues.push_back({!name.empty() ? name : track.type == "audio" ? "audio" : "(no method)"});
        events.texts.push_back(std::move(arguments));
        events.lines.push_back(key.value.line);
    }
    return events;
}

}  // namespace animstep::godot
