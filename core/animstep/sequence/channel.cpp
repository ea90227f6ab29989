#include <algorithm>
#include <animstep/sequence/channel.hpp>
#include <utility>

namespace animstep {
namespace {

void put(const Quat& q, Rows out) {
    out[0][0] = q.x;
    out[1][0] = q.y;
    out[2][0] = q.z;
    out[3][0] = q.w;
}

inline double hermite(const Track& track, std::size_t key, double seconds, std::size_t lane, double t) {
    const std::size_t from = key * track.lanes + lane;
    const std::size_t to = from + track.lanes;
    const double leaving = track.out_tangents.empty() ? 0 : track.out_tangents[from] * seconds;
    const double arriving = track.in_tangents.empty() ? 0 : track.in_tangents[to] * seconds;
    const double rise = double{track.values[to]} - track.values[from];
    return track.values[from] + t * t * (3 - 2 * t) * rise + t * (1 - t) * ((1 - t) * leaving - t * arriving);
}

}  // namespace

std::optional<std::size_t> quaternion_lane(const Track& track) {
    if (track.kind == TrackKind::transform) return rotation_lane;
    return track.kind == TrackKind::rotation ? std::optional<std::size_t>(0) : std::nullopt;
}

void sample_shaped(const Track& track, std::size_t key, double progress, Rows out) {
    const Curve curve = track.style(key).curve;
    const bool cubic = curve.kind == CurveKind::cubic;
    const double amount = cubic ? progress : ease(curve, progress);
    const double seconds = (track.times[key + 1] - track.times[key]).seconds();
    const auto from = track.value(key);
    const auto to = track.value(key + 1);
    const auto lane_value = [&](std::size_t lane) {
        return cubic ? hermite(track, key, seconds, lane, progress)
                     : from[lane] + (double{to[lane]} - from[lane]) * amount;
    };
    if (is_in_degrees(track)) return put(Quat(about_axis(2, lane_value(0))), out);

    for (std::size_t lane = 0; lane < track.lanes; ++lane) out[lane][0] = static_cast<float>(lane_value(lane));
    if (const auto lane = quaternion_lane(track)) {
        const Rows q = out.from(*lane);
        put(cubic ? normalised({q[3][0], q[0][0], q[1][0], q[2][0]})
                  : slerp(normalised(quat_from(&from[*lane])), normalised(quat_from(&to[*lane])), amount),
            q);
    }
}

void KeyPlaces::find(const Track& track, std::span<const Time> times) {
    count_ = times.size();
    key_.resize(count_ + vector_lanes);
    fraction_.resize(count_ + vector_lanes);
    shaped_.clear();
    const std::span<const Time> keys = track.times;
    const bool plain = track.styles.empty() && !is_in_degrees(track);
    std::size_t key = 0;
    std::size_t known = keys.size();  // the key that these two are about
    bool shaped = false;
    bool holds = false;
    for (std::size_t column = 0; column < count_; ++column) {
        const Time time = times[column];
        key = seek_key(keys, time, key);
        const bool between = time > keys[key] && key + 1 < keys.size();
        double progress = between ? ratio(time - keys[key], keys[key + 1] - keys[key]) : 0;
        if (between && !plain) {
            if (std::exchange(known, key) != key) {
                shaped = is_shaped(track, key);
                holds = stretch_after(track, key) == CurveKind::step;
            }
            if (shaped) shaped_.push_back({column, key, progress});
            if (holds) progress = 0;
        }
        key_[column] = static_cast<std::int32_t>(key);
        fraction_[column] = static_cast<float>(progress);
    }
    std::fill_n(&key_[count_], vector_lanes, static_cast<std::int32_t>(key));
    std::fill_n(&fraction_[count_], vector_lanes, 0.0F);
}

SplitKey split_stretch(const Track& track, std::size_t key, Time time) {
    SplitKey split{{track.value(key).begin(), track.value(key).end()}, std::vector<float>(track.lanes)};
    const CurveKind curve = stretch_after(track, key);
    if (curve == CurveKind::step) return split;
    const Time length = track.times[key + 1] - track.times[key];
    const double t = ratio(time - track.times[key], length);
    for (std::size_t lane = 0, at = key * track.lanes; lane < track.lanes; ++lane, ++at) {
        const double rise = double{track.values[at + track.lanes]} - track.values[at];
        split.value[lane] = static_cast<float>(
            curve == CurveKind::cubic ? hermite(track, key, length.seconds(), lane, t) : track.values[at] + rise * t);
        if (curve != CurveKind::cubic) continue;
        const double leaving = track.out_tangents.empty() ? 0 : track.out_tangents[at];
        const double arriving = track.in_tangents.empty() ? 0 : track.in_tangents[at + track.lanes];
        split.slope[lane] = static_cast<float>(6 * t * (1 - t) * rise / length.seconds() +
                                               (1 - t) * (1 - 3 * t) * leaving - t * (2 - 3 * t) * arriving);
    }
    // A quaternion's line is a slerp.
    if (curve == CurveKind::linear && quaternion_lane(track) && !is_in_degrees(track))
        split.value = sample_track(track, std::array{time});
    return split;
}

bool same_timing(const Track& a, const Track& b) {
    return is_in_degrees(a) == is_in_degrees(b) && a.times == b.times && a.styles == b.styles;
}

Channel::Channel(const Track& track)
    : track_(&track),
      constant_(is_constant(track)),
      rows_(is_in_degrees(track) ? 4 : track.lanes),
      stride_((constant_ ? 1 : track.size()) + vector_lanes + 1),
      keys_(rows_ * stride_) {
    const Rows rows{keys_.data(), stride_};
    const std::size_t count = constant_ ? 1 : track.size();
    for (std::size_t lane = 0; lane < track.lanes && track.kind != TrackKind::rotation; ++lane) {
        for (std::size_t key = 0; key < count; ++key) rows[lane][key] = track.values[key * track.lanes + lane];
    }
    if (const auto lane = quaternion_lane(track)) {
        for (std::size_t key = 0; key < count; ++key) {
            const float* value = &track.values[key * track.lanes + *lane];
            put(is_in_degrees(track) ? Quat(about_axis(2, *value)) : normalised(quat_from(value)),
                rows.from(*lane, key));
        }
    }
    // The kernels always read the next key too.
    for (std::size_t row = 0; row < rows_; ++row) rows[row][count] = rows[row][count - 1];
}

void Channel::sample(const KeyPlaces& places, std::size_t count, Rows out) const {
    if (constant_) {
        for (std::size_t row = 0; row < rows_; ++row) kernels::fill(keys()[row][0], count, out[row]);
        return;
    }
    const std::size_t turn = quaternion_lane(*track_).value_or(rows_);
    if (turn > 0) kernels::lerp(keys(), turn, places.places(), out);
    if (turn < rows_) kernels::slerp(keys().from(turn), places.places(), out.from(turn));
    if (turn + 4 < rows_) kernels::lerp(keys().from(turn + 4), rows_ - turn - 4, places.places(), out.from(turn + 4));
    for (const auto& [column, key, progress] : places.shaped()) {
        sample_shaped(*track_, key, progress, out.from(0, column));
    }
}

std::vector<float> sample_track(const Track& track, std::span<const Time> times) {
    const Channel channel(track);
    const std::size_t lanes = channel.rows();
    std::vector<float> values(times.size() * lanes);
    constexpr std::size_t block = 512;
    KeyPlaces places;
    Batch batch(lanes, std::min(block, times.size()));
    for (std::size_t first = 0; first < times.size(); first += block) {
        const std::size_t count = std::min(block, times.size() - first);
        if (!channel.constant()) places.find(track, times.subspan(first, count));
        channel.sample(places, count, batch.rows());
        for (std::size_t lane = 0; lane < lanes; ++lane) {
            const float* row = batch.rows()[lane];
            for (std::size_t i = 0; i < count; ++i) values[(first + i) * lanes + lane] = row[i];
        }
    }
    return values;
}

}  // namespace animstep
