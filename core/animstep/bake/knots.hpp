// Where to put a channel's keys.
#pragma once

#include <animstep/bake/curve_fit.hpp>

namespace animstep {

/// Few knots, between which a line or a cubic strays from the aim by at most `stretch` times the room. `all` has every
/// site. Gives up, and returns none, past `most` knots.
[[nodiscard]] Knots place_knots(const ChannelGoal& goal, const KeyTimeline& all, bool cubic, float stretch,
                                std::size_t most);

/// The same test, for lines between the keys of a timeline that has no holds.
[[nodiscard]] bool may_follow(const ChannelGoal& goal, const KeyTimeline& timeline, float stretch);

/// With a further knot where each stretch is worst, if its overshoot is above `split_at`. `loose` gets the keys of the
/// stretches that fail, which lose their fitted values if `onto_aim`.
[[nodiscard]] KeyFit mended(const ChannelGoal& goal, const KeyTimeline& all, const KeyFit& fit,
                            std::span<const float> overshoot, float split_at, bool onto_aim, std::vector<char>& loose);

}  // namespace animstep
