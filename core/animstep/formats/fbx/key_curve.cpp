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
    double low = 0;
    double width = 1;
    for (int halving = 0; halving < 36; ++halving) {
        width /= 2;
        if (bezier(0, segment.leaving.weight, 1.0 - segment.arriving.weight, 1, low + width) <= progress) low += width;
    }
    return low;
}

bool cycles(const KeyCurve& curve, const Extension& extension) {
    return extension.kind > Extension::Kind::slope && extension.laps != 0 && curve.times.back() > curve.times.front();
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
    const auto begin = std::ranges::upper_bound(curve.times, from - shift);
    const auto end = std::lower_bound(begin, curve.times.end(), to - shift);
    for (auto added = corners.insert(corners.end(), begin, end); added != corners.end(); ++added) *added += shift;
}

}  // namespace

double CurveReader::find(Time time) {
    if (!curve_->moves) return curve_->values[0];
    return time >= curve_->times.front() && time <= curve_->times.back() ? within_keys(time) : beyond_keys(time);
}

double CurveReader::within_keys(Time time) {
    const std::vector<Time>& times = curve_->times;
    const std::vector<float>& values = curve_->values;
    if (time >= times.back()) return values.back();
    const auto holds = [&](std::size_t key) {
        return key + 1 < times.size() && times[key] <= time && time < times[key + 1];
    };
    if (!holds(++key_) && !holds(--key_))
        key_ = static_cast<std::size_t>(std::ranges::upper_bound(times, time) - times.begin()) - 1;
    const double from = values[key_];
    const double to = values[key_ + 1];
    if (time == times[key_]) return from;

    const Segment& segment = curve_->segments[key_];
    const auto length = static_cast<double>((times[key_ + 1] - times[key_]).ticks);
    const double leaving = segment.leaving.slope * length * (1.0 / Time::per_second);
    const double arriving = segment.arriving.slope * length * (1.0 / Time::per_second);
    if (segment.leaving.weight != even_weight || segment.arriving.weight != even_weight) {
        const double u = parameter_at(segment, static_cast<double>((time - times[key_]).ticks) / length);
        return bezier(from, from + leaving * segment.leaving.weight, to - arriving * segment.arriving.weight, to, u);
    }
    const double rise = to - from;
    powers_ = {segment.kind == Segment::Kind::hold_next ? to : from, segment.kind == Segment::Kind::line ? rise : 0};
    if (segment.kind == Segment::Kind::bezier)
        powers_ = {from, leaving, 3 * rise - 2 * leaving - arriving, leaving + arriving - 2 * rise};
    from_ = times[key_];
    to_ = times[key_ + 1];
    per_tick_ = 1 / length;
    std::size_t last = key_ + 1;  // of the keys at one time, the last counts
    while (last + 1 < times.size() && times[last + 1] == to_) ++last;
    last_ = values[last];
    return at(time);
}

double CurveReader::beyond_keys(Time time) {
    const KeyCurve& curve = *curve_;
    const bool early = time < curve.times.front();
    const Extension& extension = early ? curve.before : curve.after;
    const Time edge = early ? curve.times.front() : curve.times.back();
    const double held = early ? curve.values.front() : curve.values.back();
    if (extension.kind == Extension::Kind::slope) {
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
    const double value = at(early != mirrored ? curve.times.back() - into : curve.times.front() + into);
    if (extension.kind != Extension::Kind::accumulate) return value;
    return value +
           (double{curve.values.back()} - curve.values.front()) * static_cast<double>(early ? -lap - 1 : lap + 1);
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
