#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/limits.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/quaternion_lanes.hpp>
#include <animstep/base/sort_uniquely.hpp>
#include <animstep/base/trig.hpp>
#include <animstep/measure/stretches.hpp>
#include <animstep/sequence/float_time.hpp>
#include <cmath>
#include <utility>

namespace animstep {
namespace {

constexpr double widest_turn = 20;              // degrees in one stretch
constexpr float cosine_of_half_turn = 0.9848F;  // of two quaternions that far apart
/// A prime, so that a round number of turns doesn't land each part on the same angle.
constexpr double most_parts = 99'991;

/// From the quaternion at `a` to the one `stride` floats later.
bool is_narrow_turn(const float* a, std::size_t stride) {
    return std::abs(quaternion_dot(a, a + stride)) > cosine_of_half_turn;
}

bool turns(const Track& track) {
    return track.kind == TrackKind::rotation || track.kind == TrackKind::transform || track.kind == TrackKind::angle;
}

/// How far a cubic's tangents can take these lanes beyond the way from key to key.
double swing(const Track& track, std::size_t key, std::size_t first, std::size_t lanes) {
    if (stretch_after(track, key) != CurveKind::cubic) return 0;
    double most = 0;
    for (std::size_t at = key * track.lanes + first; at < key * track.lanes + first + lanes; ++at) {
        if (!track.out_tangents.empty()) most = std::max<double>(most, std::abs(track.out_tangents[at]));
        if (!track.in_tangents.empty()) most = std::max<double>(most, std::abs(track.in_tangents[at + track.lanes]));
    }
    return most * (track.times[key + 1] - track.times[key]).seconds();
}

double degrees_turned(const Track& track, std::size_t key) {
    if (!turns(track)) return 0;
    if (track.lanes == 1)
        return std::max(std::abs(double{track.values[key + 1]} - track.values[key]), swing(track, key, 0, 1));
    const std::size_t lane = track.kind == TrackKind::transform ? rotation_lane : 0;
    const float* a = &track.values[key * track.lanes + lane];
    // A cubic between opposite signs passes close to zero, where its direction turns fastest.
    const bool flips = stretch_after(track, key) == CurveKind::cubic && quaternion_dot(a, a + track.lanes) < 0;
    const double swung = flips ? 720 : std::min(720.0, swing(track, key, lane, 4) * (360 / portable::pi));
    if (is_narrow_turn(a, track.lanes)) return swung;
    return std::max(swung, degrees_between(normalised(quat_from(a)), normalised(quat_from(a + track.lanes))));
}

/// Whether rising `keys` cut the span into parts none longer than `most`.
bool is_cut_finely(std::span<const Time> keys, Time from, Time to, Time most) {
    for (auto key = std::ranges::upper_bound(keys, from); from < to; from = *key++) {
        if (key == keys.end() || std::min(*key, to) - from > most) return false;
    }
    return true;
}

/// A few keys that were fitted to many need no cuts besides those, which are `others`.
void add_cuts(const Track& track, std::span<const Time> others, std::vector<Time>& cuts, std::vector<Time>& jumps) {
    if (!is_blended(track.kind)) {
        jumps.insert(jumps.end(), track.times.begin(), track.times.end());
        return;
    }
    if (track.styles.empty() && !turns(track)) return;
    for (std::size_t key = 0; key + 1 < track.size(); ++key) {
        if (!track.styles.empty() && jumps_at(track, key + 1)) jumps.push_back(track.times[key + 1]);
        if (track.styles.empty() && track.lanes == 4 && is_narrow_turn(track.value(key).data(), 4))
            continue;  // by far the usual
        const std::int64_t parts = parts_needed(track, key);
        const Time length = track.times[key + 1] - track.times[key];
        if (parts > 1 && others.size() > track.size() &&
            is_cut_finely(others, track.times[key], track.times[key + 1], length / parts))
            continue;
        for (std::int64_t part = 1; part < parts; ++part)
            cuts.push_back(track.times[key] + scaled(length, part, parts));
        if (cuts.size() > 4 * limits::keys) fail("the curves need more than the limit of {} keys", limits::keys);
    }
}

}  // namespace

std::int64_t parts_needed(const Track& track, std::size_t key) {
    const CurveKind curve = track.styles.empty() ? CurveKind::linear : stretch_after(track, key);
    if (curve == CurveKind::step) return 1;
    const double degrees = degrees_turned(track, key);
    if (curve == CurveKind::linear && degrees <= widest_turn) return 1;
    // Named easings include bounces and springs.
    const double for_shape = curve == CurveKind::linear ? 1 : curve == CurveKind::cubic ? 4 : 32;
    const double for_turn = std::ceil(degrees / widest_turn) * (curve == CurveKind::linear ? 1 : 4);
    return static_cast<std::int64_t>(std::clamp(for_turn, for_shape, most_parts));
}

std::vector<Stretch> smooth_stretches(std::span<const Track* const> tracks, Time end, std::vector<Time> extra_cuts) {
    std::vector<Time> cuts = std::move(extra_cuts);
    std::vector<Time> jumps;
    std::span<const Time> longest;  // so far; the others mostly have the same times, or some of them
    for (std::size_t tidy_at = 1 << 16; const Track* track : tracks) {
        const bool known = std::ranges::equal(longest, track->times) ||
                           (longest.size() <= 32 * track->size() && std::ranges::includes(longest, track->times));
        if (!known) cuts.insert(cuts.end(), track->times.begin(), track->times.end());
        if (!known && track->size() >= longest.size()) longest = track->times;
        add_cuts(*track, longest, cuts, jumps);
        if (cuts.size() < tidy_at) continue;
        sort_uniquely(cuts);  // tracks mostly cut at the same times, so this keeps the list short
        tidy_at = std::max(tidy_at, 2 * cuts.size());
    }
    cuts.push_back(end);
    sort_uniquely(cuts);
    sort_uniquely(jumps);

    std::vector<Stretch> stretches;
    Time from;
    for (const Time cut : cuts) {
        if (cut > end) break;
        if (cut <= from) continue;
        auto jump = std::ranges::lower_bound(jumps, cut);
        if (jump == jumps.end() || *jump != cut) {
            stretches.push_back({std::exchange(from, cut), cut});
            continue;
        }
        stretches.push_back({from, cut - one_tick});
        for (; jump != jumps.end() && *jump - cut <= float_slack(cut); ++jump) from = *jump;
    }
    if (stretches.empty() || (from <= end && stretches.back().to < end)) stretches.push_back({end, end});
    return stretches;
}

std::vector<Stretch> smooth_stretches(const Sequence& a, const Sequence& b, bool with_weights) {
    std::vector<const Track*> tracks;
    for (const Sequence* sequence : {&a, &b}) {
        for (const Track& track : sequence->tracks) {
            const bool counts = moves_entity(track.kind) || track.kind == TrackKind::parent ||
                                (with_weights && track.kind == TrackKind::weights);
            if (counts && track.plays()) tracks.push_back(&track);
        }
    }
    return smooth_stretches(tracks, std::max(a.timing.duration, b.timing.duration),
                            {a.timing.duration, b.timing.duration});
}

std::vector<Stretch> instants_at(std::span<const Time> times) {
    std::vector<Stretch> instants;
    for (const Time time : times) instants.push_back({time, time});
    return instants;
}

std::vector<Time> probe_times(std::span<const Stretch> stretches, std::vector<std::size_t>* starts) {
    std::vector<Time> times;
    for (const Stretch& stretch : stretches) {
        if (times.empty() || times.back() != stretch.from) times.push_back(stretch.from);
        if (starts != nullptr) starts->push_back(times.size() - 1);
        times.push_back(stretch.middle());
        times.push_back(stretch.to);
    }
    return times;
}

std::vector<Time> frame_times(Rate rate, Time end) {
    const std::int64_t last = frame_at(rate, end);
    if (last >= limits::baked_frames) {
        fail("{} at a rate of {} is {} frames, and the limit is {}; lower the rate", describe(end), to_string(rate),
             last + 1, limits::baked_frames);
    }
    std::vector<Time> times;
    for (std::int64_t frame = 0; frame <= last; ++frame) times.push_back(frame_time(rate, frame));
    // An end that only float rounding keeps off the last frame takes that frame's place.
    if (last > 0 && end - times.back() <= float_slack(end)) times.pop_back();
    if (times.back() != end) times.push_back(end);
    return times;
}

}  // namespace animstep
