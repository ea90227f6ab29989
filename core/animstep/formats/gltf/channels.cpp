#include <algorithm>
#include <animstep/bake/quantise.hpp>
#include <animstep/bake/resample.hpp>
#include <animstep/base/fail.hpp>
#include <animstep/base/quaternion_lanes.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/gltf/channels.hpp>
#include <animstep/sequence/drivers.hpp>
#include <animstep/sequence/float_time.hpp>
#include <animstep/sequence/validate.hpp>
#include <cmath>
#include <set>

namespace animstep {
namespace {

/// The one interpolation that can state every stretch of the track.
CurveKind common_curve(const Sequence& clip, const Track& track) {
    if (!is_blended(track.kind)) return CurveKind::step;
    if (track.styles.empty() || track.size() == 1) return CurveKind::linear;
    std::set<CurveKind> used;
    for (std::size_t key = 0; key + 1 < track.size(); ++key) used.insert(stretch_after(track, key));
    const bool cubic = used.contains(CurveKind::cubic);
    const bool slerp_among_cubics =
        cubic && track.kind == TrackKind::rotation && (used.contains(CurveKind::linear) || track.lanes == 1);
    if (used.contains(CurveKind::eased) || used.contains(CurveKind::bezier) || slerp_among_cubics) {
        fail_at(track.where,
                "glTF can't state the curves in the {} exactly; add --tolerance 1mm or --rate 60 to bake them to keys, "
                "or write JSON",
                describe(clip, track));
    }
    return cubic ? CurveKind::cubic : used.contains(CurveKind::linear) ? CurveKind::linear : CurveKind::step;
}

/// The slope at one end of the stretch after `key`, for a cubic sampler. Lines and holds are cubics too.
void append_tangent(const Track& track, std::size_t key, bool arriving, std::vector<float>& out) {
    const std::size_t end = arriving ? key + 1 : key;
    const std::vector<float>& tangents = arriving ? track.in_tangents : track.out_tangents;
    const CurveKind curve = key < track.size() - 1 ? stretch_after(track, key) : CurveKind::cubic;
    for (std::size_t lane = 0; lane < track.lanes; ++lane) {
        double slope = curve == CurveKind::cubic && !tangents.empty() ? tangents[end * track.lanes + lane] : 0;
        if (curve == CurveKind::linear) {
            slope = (double{track.value(key + 1)[lane]} - track.value(key)[lane]) /
                    (track.times[key + 1] - track.times[key]).seconds();
        }
        out.push_back(static_cast<float>(slope));
    }
}

/// Adds a key that holds the last value until `time`.
void hold_until(GltfChannel& channel, float time) {
    if (time <= channel.times.back()) return;
    const bool cubic = channel.curve == CurveKind::cubic;
    const std::size_t lanes = channel.values.size() / channel.times.size() / (cubic ? 3 : 1);
    std::vector<float>& values = channel.values;
    const std::size_t last = values.size() - (cubic ? 2 : 1) * lanes;
    if (cubic) values.resize(last + lanes);
    values.resize(values.size() + (cubic ? 2 * lanes : 0));
    for (std::size_t lane = 0; lane < lanes; ++lane) values.push_back(values[last + lane]);
    values.resize(values.size() + (cubic ? lanes : 0));
    channel.times.push_back(time);
}

GltfTarget target_of(const Track& track) {
    return is_value(track.kind) ? GltfTarget{TrackKind::number, {}, track.name} : GltfTarget{track.kind, track.target};
}

GltfChannel to_channel(const Track& track, CurveKind curve, const std::vector<float>& times) {
    GltfChannel channel{target_of(track), curve, track.kind == TrackKind::weights ? 1 : track.lanes};
    if (track.styles.empty()) {
        channel.times = times;
        channel.values = track.values;
    }
    for (std::size_t key = 0; key < track.styles.size(); ++key) {
        if (track.styles[key].teleport) channel.teleports.push_back(track.times[key]);
        if (curve != CurveKind::step && jumps_at(track, key)) hold_until(channel, std::nextafter(times[key], 0.0F));
        channel.times.push_back(times[key]);
        if (curve == CurveKind::cubic) append_tangent(track, key - 1, true, channel.values);
        channel.values.insert(channel.values.end(), track.value(key).begin(), track.value(key).end());
        if (curve == CurveKind::cubic) append_tangent(track, key, false, channel.values);
    }
    return channel;
}

/// With fewer than three keys, the longer accessor of 16-bit rotations costs more than they save.
void settle_rotations(GltfChannel& channel) {
    if (channel.drives.kind != TrackKind::rotation) return;
    const bool cubic = channel.curve == CurveKind::cubic;
    bool units = true;
    for (std::size_t at = cubic ? 4 : 0; at < channel.values.size(); at += cubic ? 12 : 4)
        units = units && std::abs(squared_length(quat_from(&channel.values[at])) - 1) <= 2 * shorts_angle;
    if (units && channel.values.size() > 8) channel.shorts = as_shorts(channel.values);
    if (!channel.shorts && !cubic) normalise_each(channel.values);
}

/// An animation must have a channel, so its first stays if no other does.
void omit_channels(const GltfRoom& room, std::vector<GltfChannel>& channels) {
    const auto can_go = [&](const GltfChannel& channel) { return room.can_omit(channel.drives); };
    if (!std::ranges::all_of(channels, can_go))
        std::erase_if(channels, can_go);
    else if (!channels.empty())
        channels.resize(1);
}

/// Other players take the last key for the length. Returns that key's time.
float reach_duration(const Sequence& clip, std::vector<GltfChannel>& channels) {
    if (channels.empty()) {
        const Vec3 position = clip.entities.empty() ? Vec3(0) : clip.entities[0].rest.position;
        channels.push_back({{TrackKind::position, 0}, CurveKind::linear, 3, {0}, {position.x, position.y, position.z}});
        channels[0].placeholder = true;
    }
    const auto longest =
        std::ranges::max_element(channels, {}, [](const GltfChannel& each) { return each.times.back(); });
    const float end = to_float_time(clip.timing.duration, clip.rate);
    if (end > std::nextafter(longest->times.back(), end)) hold_until(*longest, end);
    return longest->times.back();
}

void warn_of_differences(const Sequence& clip, const GltfRoom& room, const GltfClip& split, Diagnostics& warnings) {
    std::set<std::string> lost;
    for (const Track& track : split.rest.tracks) {
        if (!track.plays() || is_signal(track.kind) || is_value(track.kind)) continue;
        lost.insert(track.kind == TrackKind::weights ? "weights on an entity with no morph targets"
                                                     : fmt::format("{} tracks", to_string(track.kind)));
    }
    for (std::size_t i = 0; i < clip.entities.size(); ++i) {
        const Entity& entity = clip.entities[i];
        if (entity.follow != no_entity) lost.insert("following cameras");
        if (entity.visible != room.nodes[i].visible) lost.insert("hidden entities");
    }
    if (clip.fade_in > Time{} || clip.fade_out > Time{}) lost.insert("fades");
    if (clip.timing.loop == Loop::pingpong) lost.insert("ping-pong");
    if (split.last_key) lost.insert("a duration that ends before the last key");
    if (lost.empty()) return;
    warn(warnings, {clip.file},
         "other glTF players will show different motion, because only animstep reads these from `extras`: {}",
         join(std::vector(lost.begin(), lost.end()), ", "));
}

}  // namespace

GltfClip split_for_gltf(const Sequence& clip, const GltfRoom& room, Diagnostics& warnings) {
    GltfClip split{{}, without_tracks(clip)};
    std::deque<Track> storage;
    const Track* timed = nullptr;
    std::vector<float> times;
    for (const Track* track : separate_channels(clip.tracks, storage)) {
        const bool morphs_mesh =
            track->kind == TrackKind::weights && room.nodes[track->target].weights.size() == track->lanes;
        const bool points = (is_value(track->kind) ||
                             (track->kind == TrackKind::visible && track->plays() && track->times[0] == Time{})) &&
                            room.has_channel(target_of(*track));
        if (!track->plays() || !(moves_entity(track->kind) || morphs_mesh || points)) {
            split.rest.tracks.push_back(*track);
            continue;
        }
        const CurveKind curve = common_curve(clip, *track);
        // A steady turn in degrees is exactly a run of short slerps.
        if (is_in_degrees(*track)) track = &storage.emplace_back(linearise(*track, track->times.back(), 1, clip.rate));
        if (track->size() == 1) {
            split.channels.push_back(to_channel(*track, CurveKind::linear, to_float_times(track->times, clip.rate)));
            continue;
        }
        if (timed == nullptr || timed->times != track->times) times = to_float_times(track->times, clip.rate);
        timed = track;
        split.channels.push_back(to_channel(*track, curve, times));
    }
    if (room.can_omit) omit_channels(room, split.channels);
    const Time last_key = seconds(reach_duration(clip, split.channels));
    std::ranges::for_each(split.channels, settle_rotations);
    if (last_key > clip.timing.duration + float_slack(clip.timing.duration)) split.last_key = last_key;
    warn_of_differences(clip, room, split, warnings);
    return split;
}

}  // namespace animstep
