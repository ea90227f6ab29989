#include <algorithm>
#include <animstep/bake/resample.hpp>
#include <animstep/formats/keyed/cut.hpp>
#include <animstep/sequence/channel.hpp>

namespace animstep {
namespace {

/// Adds the key that `track` would have at `time`, leaving its shape as it is.
void add_cut_key(const Track& track, Time time, Time new_time, Track& part) {
    const auto before = key_at(track, time);
    const std::size_t key = before.value_or(0);
    const bool on_key = track.times[key] == time;
    const CurveKind curve = before ? stretch_after(track, key) : CurveKind::step;
    const bool between = before && !on_key;
    const SplitKey split =
        between ? split_stretch(track, key, time)
                : SplitKey{{track.value(key).begin(), track.value(key).end()}, std::vector<float>(track.lanes)};
    const bool holds = !before || key + 1 == track.size() || !is_blended(track.kind);
    add_key(part, new_time, split.value, holds ? KeyStyle{} : KeyStyle{{curve}, on_key && track.style(key).teleport});
    if (track.in_tangents.empty()) return;
    for (const auto tangents : {&Track::in_tangents, &Track::out_tangents}) {
        const float* slope = on_key ? &(track.*tangents)[key * track.lanes] : split.slope.data();
        (part.*tangents).insert((part.*tangents).end(), slope, slope + track.lanes);
    }
}

}  // namespace

std::span<const Time> times_within(std::span<const Time> times, Time from, Time length) {
    return {std::ranges::lower_bound(times, from), std::ranges::upper_bound(times, from + length)};
}

Track cut_track(const Track& track, Time from, Time length, Rate rate) {
    const auto eased = [](const KeyStyle& style) { return style.curve.kind > CurveKind::cubic; };
    if (std::ranges::any_of(track.styles, eased))  // half an easing is no easing
        return cut_track(linearise(track, track.times.back(), 1e-6, rate), from, length, rate);
    Track part = without_keys(track);
    // Before its first key, a visible track leaves the entity as it is.
    if (track.kind != TrackKind::visible || track.times[0] <= from) add_cut_key(track, from, {}, part);
    if (track.size() == 1 && part.size() == 1) return part;
    for (auto key = std::ranges::upper_bound(track.times, from); key != track.times.end(); ++key) {
        const Time time = std::min(*key, from + length);
        const Time moved = snap_to_frame(rate, time - from);
        const bool new_time = part.times.empty() ? time == *key : moved > part.times.back();
        if (new_time) add_cut_key(track, time, moved, part);
        if (time == from + length) break;
    }
    if (track.times_in_file.empty()) return part;
    part.times_in_file = {Time{}};
    for (const Time time : times_within(track.times_in_file, from, length)) {
        const Time moved = snap_to_frame(rate, time - from);
        if (moved > part.times_in_file.back() && moved < length) part.times_in_file.push_back(moved);
    }
    if (length > Time{}) part.times_in_file.push_back(length);
    return part;
}

}  // namespace animstep
