// The lines and cubics between two knots, as both placing and fitting see them.
#pragma once

#include <animstep/bake/curve_fit.hpp>

namespace animstep {

/// A slerp's weight for the key that is `share` of the result, to second order. `bow` is the angle squared over six.
[[nodiscard]] inline float bowed(float share, float bow) { return share + share * (1 - share * share) * bow; }

[[nodiscard]] inline float bow_between(const ChannelGoal& goal, std::size_t from, std::size_t to) {
    if (!goal.turns()) return 0;
    const float gap = 1 - four_dot(goal.aim[from], goal.aim[to]);
    return gap * (1 + 0.5F * gap) / 3;
}

/// How far along each column is, from one to another.
class StretchProgress {
public:
    StretchProgress(std::span<const Time> times, Time from, Time to)
        : times_(times.data()),
          start_(from.ticks),
          per_tick_(1 / static_cast<float>(std::max<std::int64_t>(1, to.ticks - from.ticks))) {}
    float operator()(std::size_t column) const { return static_cast<float>(times_[column].ticks - start_) * per_tick_; }

private:
    const Time* times_;
    std::int64_t start_;
    float per_tick_;
};

/// A cubic is the line from `a` to `b`, and t (1 - t) times a line from `early` to `late`.
struct Bulge {
    Four early{};
    Four late{};

    [[nodiscard]] Four at(Four a, Four b, float t) const {
        return a + (b - a) * t + (early + (late - early) * t) * (t * (1 - t));
    }
};

/// By least squares, for one group of lanes over the columns from `from` up to `to`.
[[nodiscard]] Bulge best_bulge(const ChannelGoal& goal, std::size_t group, std::size_t from, std::size_t to,
                               const StretchProgress& progress, Four a, Four b);

/// Whether the key keeps the source's value: it is the first or the last, or is pinned.
[[nodiscard]] bool is_fixed(const ChannelGoal& goal, const KeyTimeline& timeline, std::size_t key);

}  // namespace animstep
