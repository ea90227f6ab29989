#include <algorithm>
#include <animstep/formats/fbx/key_curve.hpp>

namespace animstep::fbx {
namespace {

double bezier(double p0, double p1, double p2, double p3, double u) {
    const double v = 1 - u;
    return p0 + 3 * u * v * (v * (p1 - p0) + u * (p2 - p0)) + u * u * u * (p3 - p0);
}

/// Weighted handles bend time as well. Halving can't fail where a handle stands upright, as Newton's method does.
double parameter_at(const Segment& segment, double progress) {
    if (segment.leaving.weight == even_weight && segment.arriving.weight == even_weight) return progress;
    double low = 0;
    double width = 1;
    for (int halving = 0; halving < 36; ++halving) {
        width /= 2;
        if (bezier(0, segment.leaving.weight, 1.0 - segment.arriving.weight, 1, low + width) <= progress) low += width;
    }
    return low;
}

double within_keys(const KeyCurve& curve, Time time, std::size_t& key) {
    const std::vector<Time>& times = curve.times;
    if (time >= times.back()) return curve.values.back();
    const auto holds = [&](std::size_t at) {
        return at + 1 < times.size() && times[at] <= time && time < times[at + 1];
    };
    if (!holds(key) && !holds(++key) && (key < 2 || !holds(key -= 2)))
        key = static_cast<std::size_t>(std::ranges::upper_bound(times, time) - times.begin()) - 1;

    const Segment& segment = curve.segments[key];
    const double from = curve.values[key];
    const double to = curve.values[key + 1];
    if (time == times[key] || segment.kind == Segment::Kind::hold) return from;
    if (segment.kind == Segment::Kind::hold_next) return to;
    const Time length = times[key + 1] - times[key];
    const double progress = ratio(time - times[key], length);
    if (segment.kind == Segment::Kind::line) return from + (to - from) * progress;
    const double seconds = length.seconds();
    const auto rise = [&](const Handle& handle) {
        return handle.slope * seconds * (handle.weight == even_weight ? 1.0 / 3 : handle.weight);
    };
    return bezier(from, from + rise(segment.leaving), to - rise(segment.arriving), to, parameter_at(segment, progress));
}

bool cycles(const KeyCurve& curve, const Extension& extension) {
    return extension.kind > Extension::Kind::slope && extension.laps != 0 && curve.times.back() > curve.times.front();
}

double beyond_keys(const KeyCurve& curve, Time time, std::size_t& hint) {
    const bool early = time < curve.times.front();
    const Extension& extension = early ? curve.before : curve.after;
    const Time edge = early ? curve.times.front() : curve.times.back();
    const double held = early ? curve.values.front() : curve.values.back();
    if (extension.kind == Extension::Kind::slope && !curve.segments.empty()) {
        const Handle& handle = early ? curve.segments.front().leaving : curve.segments.back().arriving;
        return held + handle.slope * (time - edge).seconds();
    }
    if (!cycles(curve, extension)) return held;

    const Time period = curve.times.back() - curve.times.front();
    const Time distance = abs(time - edge);
    std::int64_t lap = floor_div(distance, period);
    if (extension.laps > 0) lap = std::min(lap, extension.laps - 1);
    const Time into = std::min(distance - period * lap, period);
    const bool mirrored = extension.kind == Extension::Kind::mirror && lap % 2 == 0;
    const double value =
        within_keys(curve, early != mirrored ? curve.times.back() - into : curve.times.front() + into, hint);
    if (extension.kind != Extension::Kind::accumulate) return value;
    return value +
           (double{curve.values.back()} - curve.values.front()) * static_cast<double>(early ? -lap - 1 : lap + 1);
}

/// Lap 0 is the keys themselves, and negative laps come before them.
void add_lap(const KeyCurve& curve, std::int64_t lap, Time from, Time to, std::vector<Time>& corners) {
    const Time first = curve.times.front();
    const Time last = curve.times.back();
    const Time shift = (last - first) * lap;
    if (lap % 2 != 0 && (lap < 0 ? curve.before : curve.after).kind == Extension::Kind::mirror) {
        for (auto key = curve.times.rbegin(); key != curve.times.rend(); ++key) {
            const Time time = first + (last - *key) + shift;
            if (time > from && time < to) corners.push_back(time);
        }
        return;
    }
    for (auto key = std::ranges::upper_bound(curve.times, from - shift); key != curve.times.end() && *key + shift < to;
         ++key)
        corners.push_back(*key + shift);
}

}  // namespace

double value_at(const KeyCurve& curve, Time time, std::size_t& hint) {
    if (!curve.moves) return curve.values[0];
    const bool inside = time >= curve.times.front() && time <= curve.times.back();
    return inside ? within_keys(curve, time, hint) : beyond_keys(curve, time, hint);
}

std::vector<Time> corners_of(const KeyCurve& curve, Time from, Time to, const Allowance& keys) {
    const Time period = curve.times.back() - curve.times.front();
    const auto laps_within = [&](const Extension& extension, Time distance) -> std::int64_t {
        if (!cycles(curve, extension) || distance <= Time{}) return 0;
        const std::int64_t needed = floor_div(distance, period) + 1;
        return extension.laps > 0 ? std::min(needed, extension.laps) : needed;
    };
    std::int64_t first = -laps_within(curve.before, curve.times.front() - from);
    std::int64_t last = laps_within(curve.after, to - curve.times.back());
    if (first != last) {
        first = std::max(first, floor_div(from - curve.times.front(), period));
        last = std::min(last, floor_div(to - curve.times.front(), period));
    }
    std::vector<Time> corners;
    if (last > first) {
        keys.spend(static_cast<std::size_t>(last - first));  // alone first, so that the product can't overflow
        keys.spend(static_cast<std::size_t>(last - first) * (curve.times.size() - 1));
    }
    for (std::int64_t lap = first; lap <= last; ++lap) add_lap(curve, lap, from, to, corners);
    return corners;
}

}  // namespace animstep::fbx
