#include <algorithm>
#include <animstep/base/quantity.hpp>
#include <animstep/formats/keyed/euler.hpp>
#include <animstep/formats/keyed/turns.hpp>
#include <animstep/formats/unity/curves.hpp>
#include <animstep/sequence/float_time.hpp>

namespace animstep {
namespace {

constexpr double plain_weight = 1.0 / 3;  // with which the Bézier is the Hermite curve
constexpr double step_slope = std::numeric_limits<double>::infinity();

struct UnityKey {
    Time time;
    Lanes value{0};
    Lanes in{0};
    Lanes out{0};
    Lanes in_weight{plain_weight};
    Lanes out_weight{plain_weight};
    std::uint32_t line = 0;
};

double read_slope(const Node& node) {
    const std::string_view text = node.text();
    return text.ends_with("Infinity") || text.ends_with("∞") || text.ends_with(".inf") ? step_slope : node.number();
}

double read_weight(const Node& node) {
    const double weight = std::clamp<double>(node.number(), 0, 1);
    return std::abs(weight - plain_weight) < 1e-7 ? plain_weight : weight;
}

double read_plain(const Node& node) { return node.number(); }

void read_unity_lanes(const Node& node, std::size_t lanes, double (*read)(const Node&), Lanes& values) {
    constexpr std::array<std::string_view, 4> names{"x", "y", "z", "w"};
    for (std::size_t lane = 0; lane < lanes; ++lane)
        values[static_cast<int>(lane)] = read(lanes == 1 ? node : node.at(names[lane]));
}

std::vector<UnityKey> read_unity_keys(const Node& curve, const UnityTimes& times, std::size_t lanes) {
    std::vector<UnityKey> keys;
    for (const Node& node : curve.at(curve.find("curve") ? "curve" : "m_Curve").items()) {
        UnityKey key{.time = times.of(node.at("time")), .line = node.line()};
        if (!keys.empty() && key.time < keys.back().time)
            node.fail("key times are out of order: {} comes after {}", describe(key.time), describe(keys.back().time));
        read_unity_lanes(node.at("value"), lanes, read_plain, key.value);
        read_unity_lanes(node.at("inSlope"), lanes, read_slope, key.in);
        read_unity_lanes(node.at("outSlope"), lanes, read_slope, key.out);
        key.in /= times.unit_seconds;
        key.out /= times.unit_seconds;
        const auto mode = node.find("weightedMode");
        const std::int64_t weighted = mode && mode->text() != "0" ? mode->integer(0, 3) : 0;
        if ((weighted & 1) != 0) read_unity_lanes(node.at("inWeight"), lanes, read_weight, key.in_weight);
        if ((weighted & 2) != 0) read_unity_lanes(node.at("outWeight"), lanes, read_weight, key.out_weight);
        keys.push_back(key);
    }
    return keys;
}

bool steps(const UnityKey& from, const UnityKey& to, int lane) {
    return from.out[lane] == step_slope || to.in[lane] == step_slope;
}

double lane_between(const UnityKey& from, const UnityKey& to, int lane, double t) {
    const double first = from.value[lane];
    const double last = to.value[lane];
    if (steps(from, to, lane)) return first;
    const double leaving = from.out[lane] * (to.time - from.time).seconds();
    const double arriving = to.in[lane] * (to.time - from.time).seconds();
    const double out = from.out_weight[lane];
    const double in = to.in_weight[lane];
    if (out == plain_weight && in == plain_weight)
        return first + t * t * (3 - 2 * t) * (last - first) + t * (1 - t) * ((1 - t) * leaving - t * arriving);
    return bezier_height({{{0, first}, {out, first + out * leaving}, {1 - in, last - in * arriving}, {1, last}}}, t);
}

/// The keys outlive it.
Motion motion_through(const std::vector<UnityKey>& keys, std::size_t lanes) {
    Motion motion;
    for (const UnityKey& key : keys) motion.breaks.push_back(key.time);
    motion.at = [&keys, lanes](Time time) {
        const auto to = std::ranges::upper_bound(keys, time, {}, &UnityKey::time);
        if (to == keys.begin()) return to->value;
        const UnityKey& from = *(to - 1);
        Lanes value = from.value;
        for (int lane = 0; to != keys.end() && lane < static_cast<int>(lanes); ++lane)
            value[lane] = lane_between(from, *to, lane, ratio(time - from.time, to->time - from.time));
        return value;
    };
    return motion;
}

/// Whether our own keys can say the same: no weights, and lanes that step all together.
bool is_plain_hermite(std::span<const UnityKey> keys, std::size_t lanes) {
    for (std::size_t key = 1; key < keys.size(); ++key) {
        const UnityKey& from = keys[key - 1];
        const UnityKey& to = keys[key];
        if (to.time - from.time < nanoseconds(4)) return false;
        if (from.out_weight != Lanes(plain_weight) || to.in_weight != Lanes(plain_weight)) return false;
        for (int lane = 1; lane < static_cast<int>(lanes); ++lane) {
            if (steps(from, to, lane) != steps(from, to, 0)) return false;
        }
    }
    return keys[0].time >= Time{};
}

void copy_unity_keys(std::span<const UnityKey> keys, Track& track) {
    bool curved = false;
    for (std::size_t index = 0; index < keys.size(); ++index) {
        const UnityKey& key = keys[index];
        const bool last = index + 1 == keys.size();
        const CurveKind kind = last                             ? CurveKind::linear
                               : steps(key, keys[index + 1], 0) ? CurveKind::step
                                                                : CurveKind::cubic;
        const bool arrives = index > 0 && track.style(index - 1).curve.kind == CurveKind::cubic;
        std::array<float, 4> value{};
        for (int lane = 0; lane < static_cast<int>(track.lanes); ++lane) {
            value[lane] = static_cast<float>(key.value[lane]);
            track.in_tangents.push_back(arrives ? static_cast<float>(key.in[lane]) : 0);
            track.out_tangents.push_back(kind == CurveKind::cubic ? static_cast<float>(key.out[lane]) : 0);
        }
        add_key(track, key.time, std::span(value).first(track.lanes), {{kind}});
        track.lines.push_back(key.line);
        curved = curved || kind == CurveKind::cubic;
    }
    if (curved) return;
    track.in_tangents.clear();
    track.out_tangents.clear();
}

}  // namespace

Time UnityTimes::of(const Node& time) const {
    const double given = time.as(parse_number) * unit_seconds;
    const Time exact = time.blame([&] { return seconds(given - start); });
    const Time slack = float_slack(time.blame([&] { return seconds(given); })) * 2;
    return abs(exact - duration) <= slack ? duration : snap_to_frame(rate, exact, slack);
}

void read_unity_curve(const Node& curve, const UnityTimes& times, Track& track) {
    const std::vector<UnityKey> keys = read_unity_keys(curve, times, track.lanes);
    if (keys.empty()) return;
    if (track.kind != TrackKind::visible && is_plain_hermite(keys, track.lanes)) return copy_unity_keys(keys, track);
    Motion motion = motion_through(keys, track.lanes);
    if (track.kind == TrackKind::rotation) motion.at = [raw = motion.at](Time time) { return unit_lanes(raw(time)); };
    if (track.kind == TrackKind::visible) {
        motion.at = [raw = motion.at](Time time) { return Lanes(std::abs(raw(time).x) > 0.001 ? 1 : 0); };
        if (!break_at_jumps(motion, times.duration, times.rate)) curve.fail("this switches on and off too often");
    }
    fit_keys(motion, times.duration, times.rate, track);
    if (track.kind == TrackKind::visible) track.styles.clear();
}

void read_unity_euler_curve(const Node& curve, const UnityTimes& times, Track& track) {
    const auto order = curve.find("m_RotationOrder");
    const RotationOrder axes = rotation_orders[order ? order->integer(0, 5) : 4];
    const std::vector<UnityKey> keys = read_unity_keys(curve, times, 3);
    if (keys.empty()) return;
    Motion motion = motion_through(keys, 3);
    motion.at = [angles = motion.at, axes](Time time) { return to_lanes(from_euler(angles(time), axes)); };
    fit_keys(motion, times.duration, times.rate, track);
}

}  // namespace animstep
