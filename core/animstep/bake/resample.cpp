#include <algorithm>
#include <animstep/bake/resample.hpp>
#include <animstep/base/fail.hpp>
#include <animstep/base/limits.hpp>
#include <animstep/base/quaternion_lanes.hpp>
#include <animstep/base/sort_uniquely.hpp>
#include <animstep/measure/stretches.hpp>
#include <animstep/sequence/channel.hpp>
#include <animstep/sequence/float_time.hpp>
#include <cmath>

namespace animstep {
namespace {

/// A linear track through `track` at `times`, which include both ends of each hold that they reach.
Track through(const Track& track, std::vector<Time> times) {
    Track result = without_keys(track);
    const bool on_own_keys = times == track.times && !is_in_degrees(track);
    result.values = on_own_keys ? track.values : sample_track(track, times);
    if (on_own_keys && track.kind == TrackKind::rotation) normalise_each(result.values);  // as sampling would
    result.lanes = result.values.size() / times.size();
    for (std::size_t i = 0; !track.styles.empty() && i < times.size(); ++i) {
        const auto key = key_at(track, times[i]);
        if (!key) continue;
        const bool last = *key + 1 == track.size();
        const bool holds =
            last ? track.styles[*key].curve.kind == CurveKind::step : stretch_after(track, *key) == CurveKind::step;
        const bool teleport = track.styles[*key].teleport && track.times[*key] == times[i];
        if (!holds && !teleport) continue;
        result.styles.resize(times.size());
        result.styles[i] = {{holds ? CurveKind::step : CurveKind::linear}, teleport};
    }
    // On the first key, wherever that is, the mark is about a loop's seam.
    if (track.style(0).teleport) {
        result.styles.resize(times.size());
        result.styles[0].teleport = true;
    }
    result.times = std::move(times);
    keep_to_one_hemisphere(result);
    return result;
}

/// Whether the keys differ by no more than the rounding that exporters leave in a channel that doesn't move.
bool is_flat(const Track& track) {
    float slack = 0;
    for (const float lane : track.value(0)) slack = std::max(slack, 4e-7F * std::abs(lane));
    return stays_near(track, track.value(0), slack);
}

Track one_key(const Track& track) {
    Track result = through(track, {Time{}});
    result.styles.clear();
    return result;
}

std::vector<Time> times_around_holds(const Track& track, std::span<const Time> frames) {
    const Time end = frames.back();
    std::vector<Time> times;
    bool only_holds = true;
    for (std::size_t key = 0; key + 1 < track.size(); ++key) {
        const bool holds = stretch_after(track, key) == CurveKind::step;
        only_holds = only_holds && holds;
        if (holds) times.insert(times.end(), {std::min(track.times[key], end), std::min(track.times[key + 1], end)});
    }
    for (const Time frame : only_holds ? std::span<const Time>() : frames) {
        const auto key = key_at(track, frame);
        if (!key || *key + 1 == track.size() || stretch_after(track, *key) != CurveKind::step) times.push_back(frame);
    }
    sort_uniquely(times);
    return times;
}

/// The middle of each stretch of `line` that strays from `track`.
std::vector<Time> middles_to_add(const Track& track, const Track& line, double tolerance, Rate rate, bool float_times) {
    std::vector<Time> probes;
    for (std::size_t key = 0; key + 1 < line.size(); ++key) {
        const auto source_key = key_at(track, line.times[key]);
        const Time length = line.times[key + 1] - line.times[key];
        const Time shortest = std::max(nanoseconds(8), float_times ? float_slack(line.times[key]) * 3 : Time{});
        if (!source_key || !is_shaped(track, *source_key) || length < shortest) continue;
        for (int quarter = 1; quarter < 4; ++quarter) probes.push_back(line.times[key] + length / 4 * quarter);
    }
    const std::vector<float> wanted = sample_track(track, probes);
    const std::vector<float> got = sample_track(line, probes);
    std::vector<Time> middles;
    for (std::size_t probe = 0; probe < probes.size(); ++probe) {
        const float* a = &wanted[probe * line.lanes];
        const float* b = &got[probe * line.lanes];
        const bool negated = line.kind == TrackKind::rotation && quaternion_dot(a, b) < 0;
        float size = 0;
        float off = 0;
        for (std::size_t lane = 0; lane < line.lanes; ++lane) {
            size = std::max(size, std::abs(a[lane]));
            off = std::max(off, std::abs(negated ? a[lane] + b[lane] : a[lane] - b[lane]));
        }
        const Time middle = snap_to_frame(rate, probes[probe / 3 * 3 + 1]);
        const bool strays = off > std::max(tolerance, 4e-7 * size + 1e-12);
        if (strays && (middles.empty() || middles.back() != middle)) middles.push_back(middle);
    }
    return middles;
}

/// Quaternions turn by half a turn at most from one key to the next, whatever the tolerance.
void refuse_endless_turning(const Track& track, Time end) {
    double degrees = 0;
    for (std::size_t key = 1; key < track.size() && track.times[key] <= end; ++key) {
        if (stretch_after(track, key - 1) == CurveKind::step) continue;
        degrees += std::abs(double{track.values[key]} - track.values[key - 1]);
    }
    if (degrees / 180 > limits::baked_frames) {
        fail_at(track.where, "a rotation of {:.0f} degrees needs more than the limit of {} keys; check its angles",
                degrees, limits::baked_frames);
    }
}

}  // namespace

Track resample(const Track& track, std::span<const Time> frames) {
    if (is_constant(track)) return one_key(track);
    Track result = through(
        track, track.styles.empty() ? std::vector(frames.begin(), frames.end()) : times_around_holds(track, frames));
    return is_flat(result) ? one_key(result) : result;
}

Track linearise(const Track& track, Time end, double tolerance, Rate rate, bool float_times) {
    if (is_constant(track)) return one_key(track);
    if (is_in_degrees(track)) refuse_endless_turning(track, end);
    std::vector<Time> times;
    bool shaped = false;
    for (std::size_t key = 0; key < track.size() && track.times[key] <= end; ++key) {
        times.push_back(track.times[key]);
        if (!is_shaped(track, key)) continue;
        shaped = true;
        const Time length = track.times[key + 1] - track.times[key];
        const std::int64_t parts = std::min(parts_needed(track, key), length.nanoseconds() / 4);
        for (std::int64_t part = 1; part < parts; ++part) {
            const Time time = snap_to_frame(rate, track.times[key] + scaled(length, part, parts));
            if (time < end) times.push_back(time);
        }
    }
    if (times.empty() || (track.times.back() > end && times.back() < end)) times.push_back(end);
    for (;;) {
        if (times.size() > static_cast<std::size_t>(limits::baked_frames)) {
            fail_at(track.where, "this track needs more than {} keys; raise the tolerance", limits::baked_frames);
        }
        Track line = through(track, times);
        const std::vector<Time> middles =
            shaped ? middles_to_add(track, line, tolerance, rate, float_times) : std::vector<Time>{};
        if (middles.empty()) return line;
        times.clear();
        std::ranges::merge(line.times, middles, std::back_inserter(times));
    }
}

void keep_to_one_hemisphere(Track& track) {
    if (track.kind != TrackKind::rotation || track.lanes != 4) return;
    bool negated = false;
    for (std::size_t at = 4; at < track.values.size(); at += 4) {
        float* q = &track.values[at];
        // Exactly half a turn goes round by its keys' signs, so there a key does as the one before it did.
        const float dot = quaternion_dot(q - 4, q);
        negated = dot == 0 ? negated : dot < 0;
        if (negated) std::transform(q, q + 4, q, std::negate<>());
    }
}

bool has_same_keys(const Track& a, const Track& b) {
    if (a.lanes != b.lanes || !a.styles.empty() || !b.styles.empty()) return false;
    if (a.times != b.times && !(is_constant(a) && is_constant(b))) return false;
    const std::size_t count = std::min(a.values.size(), b.values.size());
    if (std::equal(b.values.data(), b.values.data() + count, a.values.data())) return true;
    if (a.kind != TrackKind::rotation || a.lanes != 4) return false;
    for (std::size_t at = 0; at < count; at += 4) {
        const Quat p = normalised(quat_from(&a.values[at]));
        const Quat q = normalised(quat_from(&b.values[at]));
        if (p != q && p != -q) return false;
    }
    return true;
}

bool stays_near(const Track& track, std::span<const float> value, double tolerance) {
    for (std::size_t at = 0; at < track.values.size(); at += track.lanes) {
        for (std::size_t lane = 0; lane < track.lanes; ++lane) {
            if (std::abs(double{track.values[at + lane]} - value[lane]) > tolerance) return false;
        }
    }
    return true;
}

Track without_repeated_holds(Track track) {
    if (track.styles.empty()) return track;
    std::vector<std::size_t> kept{0};
    for (std::size_t key = 1; key < track.size(); ++key) {
        const bool repeats = track.styles[key - 1].curve.kind == CurveKind::step && !jumps_at(track, key) &&
                             stretch_after(track, key) == CurveKind::step && !track.styles[key].teleport;
        if (!repeats) kept.push_back(key);
    }
    return select_keys(track, kept);
}

Track select_keys(const Track& track, std::span<const std::size_t> keys) {
    Track result = without_keys(track);
    result.times.reserve(keys.size());
    result.values.reserve(keys.size() * track.lanes);
    for (const std::size_t key : keys) add_key(result, track.times[key], track.value(key), track.style(key));
    return result;
}

}  // namespace animstep
