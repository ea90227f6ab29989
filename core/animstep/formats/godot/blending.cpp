#include <algorithm>
#include <animstep/base/power.hpp>
#include <animstep/base/trig.hpp>
#include <animstep/formats/godot/blending.hpp>
#include <animstep/formats/keyed/turns.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>

namespace animstep::godot {
namespace {

/// Above 1 eases in, below 1 out, and below 0 both ways.
double eased(double x, double exponent) {
    if (exponent == 1) return x;
    if (exponent == 0) return 0;
    x = std::clamp(x, 0.0, 1.0);
    if (exponent > 1) return portable::power(x, exponent);
    if (exponent > 0) return 1 - portable::power(1 - x, 1 / exponent);
    return x < 0.5 ? portable::power(2 * x, -exponent) / 2 : 1 - portable::power(2 - 2 * x, -exponent) / 2;
}

Lanes mixed(const Lanes& a, const Lanes& b, double amount) { return a + (b - a) * amount; }

/// The two keys of a stretch with one on either side, and their times from the stretch's start.
struct Neighbours {
    std::array<Lanes, 4> values{};
    std::array<double, 4> times{};
};

/// Catmull-Rom over uneven times, by Barry and Goldman's pyramid of lines.
Lanes catmull_rom(const Neighbours& around, double amount) {
    const auto& [v, times] = around;
    const double t = times[2] * amount;
    const auto share = [&](double from, double to, double otherwise) {
        return to == from ? otherwise : (t - from) / (to - from);
    };
    const Lanes middle = mixed(v[1], v[2], share(0, times[2], 0.5));
    const Lanes early = mixed(mixed(v[0], v[1], share(times[0], 0, 0)), middle, share(times[0], times[2], 0));
    const Lanes late = mixed(middle, mixed(v[2], v[3], share(times[2], times[3], 1)), share(0, times[3], 1));
    return mixed(early, late, share(0, times[2], 0.5));
}

/// The same among the rotation vectors that lead from one of the keys to each.
Lanes catmull_rom_about(const Lanes& origin, Neighbours around, double amount) {
    for (Lanes& value : around.values) {
        const Lanes turn = to_lanes(glm::conjugate(to_quat(origin)) * to_quat(value));
        const double sine = glm::length(glm::dvec3(turn));
        value = sine < 1e-12 ? Lanes(0) : Lanes(glm::dvec3(turn) * (portable::atan2(sine, turn.w) / sine), 0);
    }
    const glm::dvec3 vector = catmull_rom(around, amount);
    const double half_angle = glm::length(vector);
    if (half_angle < 1e-12) return origin;
    const auto [sin, cos] = portable::sincos_degrees(half_angle * (180 / portable::pi));
    return to_lanes(to_quat(origin) * glm::dquat(cos, vector * (sin / half_angle)));
}

Lanes spherical_cubic(Neighbours around, double amount) {
    std::array<Lanes, 4>& q = around.values;
    for (const auto& [key, beside] : {std::pair(0, 1), std::pair(2, 1), std::pair(3, 2)}) {
        if (glm::dot(q[key], q[beside]) < 0) q[key] = -q[key];
    }
    return short_slerp(catmull_rom_about(q[1], around, amount), catmull_rom_about(q[2], around, amount), amount);
}

/// Godot 3's is a squad through the outer keys as they are, which stays put between keys under 1.6 degrees apart.
Lanes squad(const std::array<Lanes, 4>& q, double amount) {
    const auto arc = [](const Lanes& a, const Lanes& b, double t) {
        return std::abs(glm::dot(a, b)) > 0.9999 ? a : arc_slerp(a, b, t);
    };
    return arc(short_slerp(q[1], q[2], amount), arc(q[0], q[3], amount), 2 * amount * (1 - amount));
}

double nearest_angle(double radians, double to) {
    return radians - 2 * portable::pi * std::floor((radians - to) / (2 * portable::pi) + 0.5);
}

class Blender {
public:
    Blender(Keys track, const Timing& timing)
        : track_(std::move(track)),
          length_(timing.duration),
          loop_(track_.wraps ? timing.loop : Loop::once),
          count_(last_key_by(length_) + 1) {}

    Lanes operator()(Time time) const {
        if (!track_.captures_until || !track_.before) return keyed_at(time);
        if (track_.godot3) return godot3_capture_at(time, *track_.before);
        const Time end = *track_.captures_until;
        return time >= end ? keyed_at(time)
                           : line(*track_.before, keyed_at(std::max(time, track_.keys[0].time)), ratio(time, end));
    }

private:
    [[nodiscard]] Lanes keyed_at(Time time) const {
        const std::vector<Key>& keys = track_.keys;
        const std::ptrdiff_t index = last_key_by(time);
        if (track_.blend == Blend::bezier) return bezier_at(index, time);
        if (index < 0 && track_.before) return *track_.before;
        if (count_ == 1) return keys[0].value;
        const bool outside = index < 0 || index == count_ - 1;
        const bool bends = loop_ == Loop::pingpong && track_.blend == Blend::cubic;
        if (outside && loop_ != Loop::loop && !bends) return keys[std::max<std::ptrdiff_t>(index, 0)].value;

        const auto [from, start] = key_at(index);
        const Time span = key_at(index + 1).second - start;
        if (track_.blend == Blend::nearest || from->transition == 0 || span == Time{}) return from->value;
        return between(index, eased(ratio(time - start, span), from->transition));
    }

    [[nodiscard]] std::ptrdiff_t last_key_by(Time time) const {
        return std::ranges::upper_bound(track_.keys, time, {}, &Key::time) - track_.keys.begin() - 1;
    }

    /// Beyond the ends, a loop's keys repeat, a ping-pong's are mirrored, and otherwise the end key stands in.
    [[nodiscard]] std::pair<const Key*, Time> key_at(std::ptrdiff_t index) const {
        const std::ptrdiff_t lap = index < 0 ? -1 : index / count_;
        if (lap == 0 || loop_ == Loop::once) {
            const Key& key = track_.keys[std::clamp<std::ptrdiff_t>(index, 0, count_ - 1)];
            return {&key, key.time};
        }
        const std::ptrdiff_t within = index - lap * count_;
        const Key& key = track_.keys[loop_ == Loop::loop ? within : count_ - 1 - within];
        return {&key, loop_ == Loop::loop ? key.time + length_ * lap : length_ * (lap + 1) - key.time};
    }

    [[nodiscard]] Neighbours neighbours(std::ptrdiff_t index) const {
        Neighbours around;
        for (std::ptrdiff_t i = 0; i < 4; ++i) {
            const auto [key, time] = key_at(index - 1 + i);
            around.values[i] = key->value;
            around.times[i] = (time - key_at(index).second).seconds();
        }
        if (track_.godot3) {
            // It spaces the keys evenly, and its outer keys never wrap.
            const std::ptrdiff_t from = (index + count_) % count_;
            around.values[0] = track_.keys[std::max<std::ptrdiff_t>(from - 1, 0)].value;
            around.values[3] = track_.keys[std::min((from + 1) % count_ + 1, count_ - 1)].value;
            around.times = {-1, 0, 1, 2};
        } else if (loop_ == Loop::pingpong && index < 0) {
            for (double& time : around.times) time = -time;  // as on the way back, which draws the same curve
        }
        if (track_.quantity == Quantity::radians) {
            for (const auto& [key, beside] : {std::pair(0, 1), std::pair(2, 1), std::pair(3, 2)})
                around.values[key].x = nearest_angle(around.values[key].x, around.values[beside].x);
        }
        return around;
    }

    [[nodiscard]] Lanes line(const Lanes& from, const Lanes& to, double amount) const {
        return track_.quantity == Quantity::quaternion ? short_slerp(from, to, amount) : mixed(from, to, amount);
    }

    [[nodiscard]] Lanes between(std::ptrdiff_t index, double amount) const {
        const Neighbours around = neighbours(index);
        if (track_.blend == Blend::linear) return line(around.values[1], around.values[2], amount);
        if (track_.quantity != Quantity::quaternion) return catmull_rom(around, amount);
        return track_.godot3 ? squad(around.values, amount) : spherical_cubic(around, amount);
    }

    /// Godot 3 takes only the easing from a key at 0, and heads for the next.
    [[nodiscard]] Lanes godot3_capture_at(Time time, const Lanes& before) const {
        const bool skips = track_.keys[0].time == Time{};
        if (skips && track_.keys.size() == 1) return before;
        const Key& goal = track_.keys[skips ? 1 : 0];
        if (time >= goal.time) return keyed_at(time);
        return line(before, goal.value, eased(ratio(time, goal.time), skips ? track_.keys[0].transition : 1));
    }

    /// These never wrap, and do head for a key past the end.
    [[nodiscard]] Lanes bezier_at(std::ptrdiff_t index, Time time) const {
        if (index < 0 || count_ == 1) return track_.keys[0].value;
        const Key& from = track_.keys[index];
        if (index + 1 == std::ssize(track_.keys)) return from.value;
        const Key& to = track_.keys[index + 1];
        const glm::dvec2 first(0, from.value.x);
        const glm::dvec2 last((to.time - from.time).seconds(), to.value.x);
        return {bezier_height({first, first + from.out, last + to.in, last}, (time - from.time).seconds()), 0, 0, 0};
    }

    Keys track_;
    Time length_;
    Loop loop_;
    std::ptrdiff_t count_;  // of the keys within the clip, which are all that blend
};

}  // namespace

Motion motion_of(Keys keys, const Timing& timing) {
    Motion motion;
    for (std::size_t i = 0; i < keys.keys.size(); ++i) {
        Key& key = keys.keys[i];
        motion.breaks.push_back(key.time);
        if (i > 0 && keys.quantity == Quantity::radians)
            key.value.x = nearest_angle(key.value.x, keys.keys[i - 1].value.x);
    }
    if (keys.captures_until) motion.breaks.push_back(*keys.captures_until);
    motion.at = Blender(std::move(keys), timing);
    return motion;
}

}  // namespace animstep::godot
