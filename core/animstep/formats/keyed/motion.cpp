
#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/limits.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/sort_uniquely.hpp>
#include <animstep/formats/keyed/motion.hpp>
#include <animstep/formats/keyed/turns.hpp>
#include <glm/geometric.hpp>

namespace animstep {
namespace {

constexpr Time shortest_piece = nanoseconds(1000);
constexpr Time before_a_jump = nanoseconds(4);  // too far for a golden's reader to put both keys on one frame
constexpr std::size_t most_pieces = 20'000;     // between two breaks
constexpr std::size_t most_jumps = 2'000;

/// Uneven, so that whole turns can't hide between them.
constexpr std::array probe_shares{0.5, 0.1459, 0.8719, 0.0371, 0.9587};

std::vector<Time> stretch_ends(const Motion& motion, Time end) {
    std::vector<Time> times{Time{}, end};
    for (const Time time : motion.breaks) times.push_back(std::clamp(time, Time{}, end));
    sort_uniquely(times);
    return times;
}

class Fitter {
public:
    Fitter(const Motion& motion, Rate rate, Track& track)
        : motion_(&motion),
          rate_(rate),
          track_(&track),
          turns_(track.kind == TrackKind::rotation && track.lanes == 4) {}

    void run(Time end) {
        const std::vector<Time> times = stretch_ends(*motion_, end);
        value_ = value_at({});
        for (std::size_t i = 1; i < times.size(); ++i) add_stretch(times[i - 1], times[i]);
        if (!holding_ || !same_floats(value_, held_)) add(end, CurveKind::linear);
        if (track_->times != times) track_->times_in_file = times;
        if (std::ranges::none_of(track_->styles, [](const KeyStyle& s) { return s.curve.kind == CurveKind::cubic; })) {
            track_->in_tangents.clear();
            track_->out_tangents.clear();
        }
    }

private:
    /// A quaternion is on the side of the latest key.
    [[nodiscard]] Lanes value_at(Time time) const {
        const Lanes value = motion_->at(time);
        for (int lane = 0; lane < 4; ++lane) {
            if (!(std::abs(value[lane]) <= limits::magnitude))
                fail_at(track_->where, "the curve's value at {} is out of range", describe(time));
        }
        return turns_ && glm::dot(value, value_) < 0 ? -value : value;
    }

    [[nodiscard]] bool near(const Lanes& a, const Lanes& b) const {
        for (int lane = 0; lane < static_cast<int>(track_->lanes); ++lane) {
            const double size = std::max(std::abs(a[lane]), std::abs(value_[lane]));
            if (std::abs(a[lane] - b[lane]) > (turns_ ? 3e-6 : 1.5e-5 + 2e-7 * size)) return false;
        }
        return true;
    }

    static bool same_floats(const Lanes& a, const Lanes& b) { return glm::vec4(a) == glm::vec4(b); }

    void add_stretch(Time from, Time to) {
        pieces_ = 0;
        if (near(value_at(to - one_tick), value_at(to))) return add_piece(from, to);
        const Time last = snap_to_frame(rate_, to - before_a_jump);
        if (last > from) add_piece(from, last);
        hold(std::max(from, last));
        track_->styles.resize(track_->size());
        track_->styles.back().curve.kind = CurveKind::step;
        value_ = value_at(to);
        holding_ = false;
    }

    void add_piece(Time from, Time to) {
        if (++pieces_ > most_pieces)
            fail_at(track_->where, "the curve changes too fast to follow at {}; check its keys", describe(from));
        const Time length = to - from;
        const auto at_share = [&](double share) {
            return value_at(from + Time{static_cast<std::int64_t>(static_cast<double>(length.ticks) * share)});
        };
        const Lanes first = value_;
        const Lanes last = value_at(to);
        std::array<Lanes, probe_shares.size()> probes{};
        std::ranges::transform(probe_shares, probes.begin(), at_share);
        const auto follows = [&](const auto& shape) {
            return std::ranges::equal(probes, probe_shares,
                                      [&](const Lanes& probe, double share) { return near(probe, shape(share)); });
        };
        const auto line = [&](double t) { return turns_ ? short_slerp(first, last, t) : first + (last - first) * t; };

        if (length < shortest_piece || follows(line)) {
            same_floats(first, last) ? hold(from) : add(from, CurveKind::linear);
            value_ = last;
            return;
        }
        // The cubic through both ends and the thirds, which needs no derivatives.
        const Lanes early = at_share(1.0 / 3) - first;
        const Lanes late = at_share(2.0 / 3) - first;
        const Lanes rise = last - first;
        const Lanes leaving = 9.0 * early - 4.5 * late + rise;
        const Lanes arriving = 4.5 * early - 9.0 * late + 5.5 * rise;
        const auto cubic = [&](double t) {
            const Lanes value = first + t * t * (3 - 2 * t) * rise + t * (1 - t) * ((1 - t) * leaving - t * arriving);
            return turns_ ? unit_lanes(value) : value;
        };
        const double steepest = std::max(glm::length(leaving), glm::length(arriving)) / length.seconds();
        if (steepest > limits::magnitude / 2 || !follows(cubic)) {
            const Time middle = snap_to_frame(rate_, from + length / 2);
            add_piece(from, middle);
            return add_piece(middle, to);
        }
        add(from, CurveKind::cubic, leaving / length.seconds());
        arriving_ = arriving / length.seconds();
        value_ = last;
    }

    /// One key serves a run of pieces that don't move.
    void hold(Time time) {
        if (!holding_) add(time, CurveKind::linear);
        holding_ = true;
        held_ = value_;
    }

    void add(Time time, CurveKind curve, const Lanes& leaving = Lanes(0)) {
        std::array<float, 4> value{};
        for (int lane = 0; lane < static_cast<int>(track_->lanes); ++lane) {
            value[lane] = static_cast<float>(value_[lane]);
            track_->in_tangents.push_back(static_cast<float>(arriving_[lane]));
            track_->out_tangents.push_back(static_cast<float>(leaving[lane]));
        }
        add_key(*track_, time, std::span(value).first(track_->lanes), {{curve}});
        arriving_ = Lanes(0);
        holding_ = false;
    }

    const Motion* motion_;
    Rate rate_;
    Track* track_;
    bool turns_;
    Lanes value_{0};  // where the keys have got to
    Lanes arriving_{0};
    Lanes held_{0};
    bool holding_ = false;
    std::size_t pieces_ = 0;
};

}  // namespace

void fit_keys(const Motion& motion, Time end, Rate rate, Track& track) { Fitter(motion, rate, track).run(end); }

bool break_at_jumps(Motion& motion, Time end, Rate rate) {
    constexpr int looks = 16;  // a curve may leave a value and come back between two breaks
    const std::vector<Time> times = stretch_ends(motion, end);
    std::vector<Time> jumps;
    for (std::size_t i = 1; i < times.size(); ++i) {
        Time from = times[i - 1];
        for (int look = 1; look <= looks; ++look) {
            const Time to = times[i - 1] + scaled(times[i] - one_tick - times[i - 1], look, looks);
            for (Lanes value = motion.at(from); value != motion.at(to); value = motion.at(from)) {
                Time changed = to;
                while (changed - from > one_tick) {
                    const Time middle = from + (changed - from) / 2;
                    (motion.at(middle) == value ? from : changed) = middle;
                }
                jumps.push_back(from = changed);
                if (jumps.size() > most_jumps + times.size()) return false;
            }
            from = to;
        }
    }
    // Rounding puts a jump a few ticks from the frame that it belongs on, so each value is read just after its break.
    for (const Time jump : jumps) motion.breaks.push_back(snap_to_frame(rate, jump));
    motion.at = [starts = stretch_ends(motion, end), at = motion.at](Time time) {
        const auto next = std::ranges::upper_bound(starts, std::max(time, Time{}));
        return at(next == starts.end() ? time : *(next - 1) + (*next - *(next - 1)) / 2);
    };
    return true;
}

double bezier_height(const std::array<glm::dvec2, 4>& points, double x) {
    const auto point = [&](double s) {
        const double r = 1 - s;
        return points[0] + 3 * r * r * s * (points[1] - points[0]) + 3 * r * s * s * (points[2] - points[0]) +
               s * s * s * (points[3] - points[0]);
    };
    if (x <= points[0].x) return points[0].y;
    double low = 0;
    double high = 1;
    for (int round = 0; round < 44; ++round) {
        const double middle = (low + high) / 2;
        (point(middle).x < x ? low : high) = middle;
    }
    return point((low + high) / 2).y;
}

void hold_text(Track& track, Time time, std::string text) {
    time = std::max(time, Time{});
    if (!track.times.empty() && time <= track.times.back()) {
        track.texts.back() = std::move(text);
    } else if (track.texts.empty() || track.texts.back() != text) {
        track.times.push_back(time);
        track.texts.push_back(std::move(text));
    }
}

}  // namespace animstep
