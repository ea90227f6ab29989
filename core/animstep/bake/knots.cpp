#include <animstep/bake/knots.hpp>
#include <animstep/bake/stretch_shapes.hpp>

namespace animstep {
namespace {

/// Between keys nearly half a turn apart, rounding would decide which way another player goes round.
constexpr float least_quaternion_dot = 0.2F;

bool is_out(const ChannelGoal& goal, std::size_t column, Four off, float stretch) {
    const float room = goal.room[column] * stretch;
    if (!moves_entity(goal.sites->kind)) return most_of(lane_sizes(off)) > room;
    const float twisted = goal.twist.empty() ? 0 : four_dot(off, goal.twist[column]);
    return four_dot(off, off) - twisted * twisted > room * room;
}

bool turns_too_far(const ChannelGoal& goal, std::size_t from, std::size_t to) {
    return goal.turns() && four_dot(goal.aim[from], goal.aim[to]) < least_quaternion_dot;
}

bool line_follows(const ChannelGoal& goal, std::size_t from, std::size_t to, float stretch) {
    if (turns_too_far(goal, from, to)) return false;
    const StretchProgress progress(goal.times, goal.times[from], goal.times[to]);
    const float bow = bow_between(goal, from, to);
    for (std::size_t group = 0; group < goal.groups; ++group) {
        const Four* aim = &goal.aim[group];
        const Four a = aim[from * goal.groups];
        const Four b = aim[to * goal.groups];
        const auto strays = [&](std::size_t column) {
            const float t = progress(column);
            return is_out(goal, column, a * bowed(1 - t, bow) + b * bowed(t, bow) - aim[column * goal.groups], stretch);
        };
        if (strays((from + to) / 2)) return false;  // the likeliest
        for (std::size_t column = from + 1; column < to; ++column) {
            if (strays(column)) return false;
        }
    }
    return true;
}

bool cubic_follows(const ChannelGoal& goal, std::size_t from, std::size_t to, float stretch) {
    if (turns_too_far(goal, from, to)) return false;
    const StretchProgress progress(goal.times, goal.times[from], goal.times[to]);
    for (std::size_t group = 0; group < goal.groups; ++group) {
        const Four a = goal.aim[from * goal.groups + group];
        const Four b = goal.aim[to * goal.groups + group];
        const Bulge bulge = best_bulge(goal, group, from, to, progress, a, b);
        for (std::size_t column = from + 1; column < to; ++column) {
            const Four aim = goal.aim[column * goal.groups + group];
            Four off = bulge.at(a, b, progress(column)) - aim;
            if (goal.turns()) off -= aim * four_dot(off, aim);  // players normalise a cubic
            if (is_out(goal, column, off, stretch)) return false;
        }
    }
    return true;
}

/// The longest step up to `most` that `fits`, by a search that starts from `guess`. A step of 1 always does.
template <class Fits>
std::size_t longest_step(std::size_t guess, std::size_t most, const Fits& fits) {
    std::size_t good = 1;
    std::size_t bad = most + 1;
    std::size_t step = std::clamp<std::size_t>(guess, 2, std::max<std::size_t>(most, 2));
    for (std::size_t stride = step / 8 + 1; bad - good > 1 + (bad > most ? 0 : good / 16); stride *= 2) {
        (fits(step) ? good : bad) = step;
        step = bad > most                      ? std::min(most, good + stride)
               : good == 1 && bad > 2 * stride ? bad - stride
                                               : (good + bad) / 2;
    }
    return good;
}

}  // namespace

Knots place_knots(const ChannelGoal& goal, const KeyTimeline& all, bool cubic, float stretch, std::size_t most) {
    Knots knots{0};
    for (std::size_t stop = 0, step = 2; knots.back() + 1 < all.size();) {
        const std::size_t from = knots.back();
        for (stop = std::max(stop, from + 1); !is_fixed(goal, all, stop);) ++stop;
        step = longest_step(step, stop - from, [&](std::size_t by) {
            return (cubic ? cubic_follows : line_follows)(goal, all.columns[from], all.columns[from + by], stretch);
        });
        knots.push_back(from + step);
        if (knots.size() > most) return {};
    }
    return knots;
}

bool may_follow(const ChannelGoal& goal, const KeyTimeline& timeline, float stretch) {
    for (std::size_t key = 0; key + 1 < timeline.size(); ++key) {
        if (!line_follows(goal, timeline.columns[key], timeline.columns[key + 1], stretch)) return false;
    }
    return true;
}

KeyFit mended(const ChannelGoal& goal, const KeyTimeline& all, const KeyFit& fit, std::span<const float> overshoot,
              float split_at, bool onto_aim, std::vector<char>& loose) {
    const Knots& knots = fit.timeline->sites;
    const std::vector<std::uint32_t>& columns = all.columns;
    Knots more{knots[0]};
    loose.assign(1, 0);
    for (std::size_t key = 0; key + 1 < knots.size(); ++key) {
        const std::uint32_t from = knots[key];
        const std::uint32_t to = knots[key + 1];
        const float* worst = std::max_element(&overshoot[columns[from]], &overshoot[columns[to]] + 1);
        const auto site = static_cast<std::uint32_t>(
            std::lower_bound(&columns[from], &columns[to], worst - overshoot.data()) - columns.data());
        const char fails = *worst > 1 ? 1 : 0;
        if (fails != 0) loose.back() = 1;
        // A peak on a knot is that knot's to mend.
        const bool inside = worst != &overshoot[columns[from]] && worst != &overshoot[columns[to]];
        if (*worst > split_at && to - from > 1 && (inside || (fit.cubic() && site == to))) {
            const std::uint32_t edge = std::max((to - from) / 4, 1U);
            more.push_back(std::clamp(site, from + edge, to - edge));
            loose.push_back(1);
        }
        more.push_back(to);
        loose.push_back(fails);
    }
    KeyFit next = fit_through(goal, more.size() == knots.size() ? fit.timeline : make_timeline(goal, more), true);
    for (std::size_t key = 0, old = 0; key < more.size(); ++key) {
        if (more[key] != knots[old]) continue;
        if (!onto_aim || loose[key] == 0)
            std::copy_n(&fit.values[old * goal.groups], goal.groups, &next.values[key * goal.groups]);
        ++old;
    }
    return next;
}

}  // namespace animstep
