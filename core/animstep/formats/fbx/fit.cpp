#include <algorithm>
#include <animstep/base/limits.hpp>
#include <animstep/formats/fbx/fit.hpp>

namespace animstep::fbx {
namespace {

using Lanes = std::vector<double>;

/// A stretch shorter than this is a line, whatever happens in it.
constexpr Time shortest_split = nanoseconds(20'000);

/// Off centre, where an error that is odd about the middle shows too.
constexpr double first_test = 0.43;

/// For each lane of a quaternion or a weight; for anything else, of the value's size.
constexpr double unit_bound = 1e-5;
constexpr double relative_bound = 2e-6;
constexpr double least_size = 0.01;

glm::dquat quat_of(const Lanes& lanes) { return {lanes[3], lanes[0], lanes[1], lanes[2]}; }

double furthest_lane(const Lanes& a, const Lanes& b) {
    double furthest = 0;
    for (std::size_t lane = 0; lane < a.size(); ++lane) furthest = std::max(furthest, std::abs(a[lane] - b[lane]));
    return furthest;
}

/// Each stretch gets the cubic through the motion at its ends and at a quarter from each, which is the motion itself
/// wherever that is a cubic. Other points then test it.
class Fitter {
public:
    Fitter(Track blank, const Motion& motion, Rate rate, const Allowance& keys)
        : track_(std::move(blank)),
          motion_(&motion),
          rate_(rate),
          keys_(&keys),
          turns_(track_.kind == TrackKind::rotation) {
        for (Lanes* lanes : {&from_, &to_, &early_, &late_, &leaving_, &arriving_, &probe_, &guess_})
            lanes->resize(track_.lanes);
    }

    Track run() {
        const std::vector<Time>& corners = motion_->corners;
        make_room(corners.size());
        sample({}, from_, from_);
        add_key({}, from_);
        for (std::size_t i = 1; i < corners.size(); ++i) {
            motion_->may_jump ? reach_with_jumps(corners[i]) : reach(corners[i]);
        }
        return finished();
    }

private:
    void make_room(std::size_t keys) {
        keys_->spend(keys * (1 + track_.lanes / 8));
        room_ += keys;
        if (!track_.times.empty()) return;
        track_.times.reserve(keys);
        track_.styles.reserve(keys);
        for (auto* numbers : {&track_.values, &track_.in_tangents, &track_.out_tangents})
            numbers->reserve(keys * track_.lanes);
    }

    /// A quaternion comes on the side of `near`.
    void sample(Time time, Lanes& lanes, const Lanes& near) const {
        motion_->at(motion_->start + time, lanes);
        if (!turns_ || glm::dot(quat_of(lanes), quat_of(near)) >= 0) return;
        for (double& lane : lanes) lane = -lane;
    }

    [[nodiscard]] double bound_near(const Lanes& a, const Lanes& b) const {
        double size = least_size;
        for (std::size_t lane = 0; lane < a.size(); ++lane)
            size = std::max({size, std::abs(a[lane]), std::abs(b[lane])});
        return std::max(turns_ || track_.kind == TrackKind::weights ? unit_bound : 0, relative_bound * size);
    }

    [[nodiscard]] bool differ(const Lanes& a, const Lanes& b) const {
        return furthest_lane(a, b) > bound_near(a, b) / 2;
    }

    /// The stretch after it is a step until something shapes it.
    void add_key(Time time, const Lanes& value) {
        if (track_.size() == room_) make_room(16);
        track_.times.push_back(time);
        track_.styles.push_back({{CurveKind::step}});
        for (std::size_t index = 0; index < value.size(); ++index) {
            const double lane = from_[index] = value[index];
            if (!(std::abs(lane) <= limits::magnitude)) fail("a take moves a value past the limit of 1e15");
            track_.values.push_back(static_cast<float>(lane) + 0.0F);  // never -0
            track_.in_tangents.push_back(0);
            track_.out_tangents.push_back(0);
        }
    }

    /// A curve may leave a key's value straight after it, or arrive elsewhere than at the next key's.
    void reach_with_jumps(Time corner) {
        const Time start = track_.times.back();
        sample(start + one_tick, to_, from_);
        if (differ(from_, to_)) add_key(start + jump_gap, to_);
        Lanes just_before(track_.lanes);
        Lanes at_corner(track_.lanes);
        sample(corner - one_tick, just_before, from_);
        sample(corner, at_corner, just_before);
        if (!differ(just_before, at_corner)) return reach(corner);
        if (!holds_until(corner - jump_gap)) reach(corner - jump_gap);
        sample(corner, at_corner, from_);
        add_key(corner, at_corner);
    }

    bool holds_until(Time end) {
        const Time start = track_.times.back();
        return std::ranges::all_of(std::array{0.25, first_test, 0.75, 1.0}, [&](double progress) {
            sample(between(start, end, progress), probe_, from_);
            return !differ(from_, probe_);
        });
    }

    static Time between(Time start, Time end, double progress) {
        return start + Time{static_cast<std::int64_t>(static_cast<double>((end - start).ticks) * progress)};
    }

    void reach(Time end) {
        const Time start = track_.times.back();
        const Time length = end - start;
        sample(start + length / 4, early_, from_);
        sample(between(start, end, first_test), probe_, early_);
        sample(end - length / 4, late_, probe_);
        sample(end, to_, late_);
        for (std::size_t lane = 0; lane < track_.lanes; ++lane) {
            // From how far the two quarters lie off the chord.
            const double rise = to_[lane] - from_[lane];
            const double early = early_[lane] - from_[lane] - rise / 4;
            const double late = late_[lane] - to_[lane] + rise / 4;
            leaving_[lane] = rise + 8 * early - 8.0 / 3 * late;
            arriving_[lane] = rise - 8 * late + 8.0 / 3 * early;
        }
        const double bound = turns_ ? unit_bound : std::max(bound_near(from_, to_), bound_near(early_, late_));
        if (length < shortest_split) {
            for (std::size_t lane = 0; lane < track_.lanes; ++lane)
                leaving_[lane] = arriving_[lane] = to_[lane] - from_[lane];
            return add_stretch(end, true, bound);
        }
        if (follows(start, end, bound))
            return add_stretch(end, (all_straight_ || !turns_) && is_straight(bound), bound);
        const Time middle = snap_to_frame(rate_, start + length / 2, length / 4);
        reach(middle);
        reach(end);
    }

    /// The cubic's error at the first test is at least a quarter of its largest, so a small one settles it.
    bool follows(Time start, Time end, double bound) {
        for (const double t : {first_test, 0.11, 0.9, 0.62}) {
            for (std::size_t lane = 0; lane < track_.lanes; ++lane) {
                guess_[lane] = from_[lane] + t * t * (3 - 2 * t) * (to_[lane] - from_[lane]) +
                               t * (1 - t) * ((1 - t) * leaving_[lane] - t * arriving_[lane]);
            }
            if (t != first_test) sample(between(start, end, t), probe_, guess_);
            const double error = furthest_lane(guess_, probe_);
            if (error > bound / 2) return false;
            if (t == first_test && error < bound / 6) return true;
        }
        return true;
    }

    [[nodiscard]] bool is_straight(double bound) const {
        if (turns_) {
            const glm::dquat middle = glm::normalize(quat_of(from_) + quat_of(to_));
            return glm::length(glm::normalize(quat_of(from_) + middle) - quat_of(early_)) < bound / 4 &&
                   glm::length(glm::normalize(quat_of(to_) + middle) - quat_of(late_)) < bound / 4;
        }
        for (std::size_t lane = 0; lane < track_.lanes; ++lane) {
            const double rise = to_[lane] - from_[lane];
            if (std::abs(leaving_[lane] - rise) > bound || std::abs(arriving_[lane] - rise) > bound) return false;
        }
        return true;
    }

    /// A glTF channel can't mix slerps with cubics, so a rotation's stretches are lines only if all of them are.
    void add_stretch(Time end, bool straight, double bound) {
        const double per_second = Time::per_second / static_cast<double>((end - track_.times.back()).ticks);
        const std::size_t first = track_.values.size() - track_.lanes;
        const bool cubic = turns_ || !straight;
        all_straight_ = all_straight_ && straight;
        track_.styles.back().curve.kind = cubic ? CurveKind::cubic : CurveKind::linear;
        add_key(end, to_);
        const auto tangent = [&](double rise) {
            if (!(std::abs(rise) > bound * 0.001)) return 0.0F;  // rounding, where the curve is flat
            return static_cast<float>(std::clamp(rise * per_second, -limits::magnitude / 2, limits::magnitude / 2));
        };
        for (std::size_t lane = 0; cubic && lane < track_.lanes; ++lane) {
            track_.out_tangents[first + lane] = tangent(leaving_[lane]);
            track_.in_tangents[first + track_.lanes + lane] = tangent(arriving_[lane]);
        }
    }

    Track finished() {
        if (all_straight_) {
            track_.in_tangents = track_.out_tangents = std::vector<float>();
            for (KeyStyle& style : track_.styles) {
                if (style.curve.kind == CurveKind::cubic) style = {};
            }
        }
        if (is_constant(track_)) {
            Track still = without_keys(track_);
            animstep::add_key(still, {}, track_.value(0));
            return still;
        }
        if (track_.times != motion_->corners) track_.times_in_file = motion_->corners;
        track_.styles.back() = track_.styles[track_.size() - 2];
        if (std::ranges::count(track_.styles, KeyStyle{}) == std::ssize(track_.styles))
            track_.styles = std::vector<KeyStyle>();
        return std::move(track_);
    }

    Track track_;
    const Motion* motion_;
    Rate rate_;
    const Allowance* keys_;
    bool turns_;
    bool all_straight_ = true;
    std::size_t room_ = 0;
    Lanes from_, early_, late_, to_;  // the motion along the stretch in hand; `from_` is always the last key's
    Lanes leaving_, arriving_;        // its cubic's tangents, in change over the stretch
    Lanes probe_, guess_;
};

}  // namespace

Motion motion_in(const Take& take, std::span<const KeyCurve* const> curves,
                 std::function<void(Time, std::span<double>)> at, const Allowance& keys) {
    Motion motion{std::move(at), take.start, {Time{}}};
    if (curves.empty() || take.duration <= jump_gap * 4) return motion;
    std::vector<Time> corners;
    for (const KeyCurve* curve : curves) {
        motion.may_jump = motion.may_jump || curve->may_jump;
        const std::vector<Time> own = corners_of(*curve, take.start, take.start + take.duration, keys);
        if (own == corners) continue;
        std::vector<Time> both;
        std::ranges::set_union(corners, own, std::back_inserter(both));
        corners = std::move(both);
    }
    for (const Time corner : corners) {
        const Time time = corner - take.start;
        if (std::min(time - motion.corners.back(), take.duration - time) > jump_gap * 4) motion.corners.push_back(time);
    }
    motion.corners.push_back(take.duration);
    return motion;
}

Track fit(Track blank, const Motion& motion, Rate rate, const Allowance& keys) {
    return Fitter(std::move(blank), motion, rate, keys).run();
}

}  // namespace animstep::fbx
