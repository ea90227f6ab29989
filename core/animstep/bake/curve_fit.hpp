// What values to give a channel's keys, so that it stays close to a curve.
#pragma once

#include <animstep/bake/four.hpp>
#include <animstep/sequence/kernels.hpp>
#include <animstep/sequence/track.hpp>
#include <memory>

namespace animstep {

/// What one channel should do at each of the times that are looked at, which are its columns.
struct ChannelGoal {
    std::span<const Time> times;
    const Track* sites = nullptr;  ///< lines and holds close to the source. Keys may go where these are
    std::size_t groups = 1;        ///< of four lanes, in a column or a key
    std::vector<Four> source;
    std::vector<Four> aim;    ///< the source, less what would undo the errors of the joints above
    std::vector<float> room;  ///< about how far the lanes may be from the aim
    std::vector<Four> twist;  ///< for a rotation, the direction in which they may be further; its length says how much

    [[nodiscard]] bool turns() const { return sites->kind == TrackKind::rotation; }
};

/// Key times, and where each column lies among them. Channels that share one share an accessor.
struct KeyTimeline {
    std::vector<Time> times;
    std::vector<std::uint32_t> columns;  ///< the first at or after each key
    std::vector<KeyStyle> styles;        ///< empty, unless it has holds or teleports
    std::vector<std::uint32_t> sites;    ///< which of the sites' keys each is
    std::vector<std::int32_t> key;       ///< by column, as the kernels take them
    std::vector<float> fraction;

    [[nodiscard]] std::size_t size() const { return times.size(); }
    [[nodiscard]] bool holds(std::size_t after) const {
        return !styles.empty() && (styles[after].curve.kind == CurveKind::step || styles[after + 1].teleport);
    }
};

/// A channel's keys, with `groups` entries each.
struct KeyFit {
    std::shared_ptr<const KeyTimeline> timeline;
    std::vector<Four> values;
    std::vector<Four> arriving;  ///< slopes a second; empty for lines
    std::vector<Four> leaving;

    [[nodiscard]] bool cubic() const { return !leaving.empty(); }
};

/// Rising indices of some of the sites' keys.
using Knots = std::vector<std::uint32_t>;

/// Whether a key of lines and holds has to stay as it is: it is a teleport, or an end of a hold.
[[nodiscard]] bool is_pinned(const Track& track, std::size_t key);

[[nodiscard]] std::shared_ptr<const KeyTimeline> make_timeline(const ChannelGoal& goal, Knots knots);

/// By least squares. The first and last keys keep the source's values, so that a loop still closes, and so do those
/// that are pinned. Lines have a weight for each column, and only the keys that are `loose` move, or all if that is
/// empty.
void fit_lines(const ChannelGoal& goal, std::span<const float> weights, std::span<const char> loose, KeyFit& fit);
[[nodiscard]] KeyFit fit_cubics(const ChannelGoal& goal, std::shared_ptr<const KeyTimeline> timeline);

/// Keys on the aim itself, or on the source.
[[nodiscard]] KeyFit fit_through(const ChannelGoal& goal, std::shared_ptr<const KeyTimeline> timeline, bool on_aim);

/// A track's own lines, cubics and holds. `all` is its timeline if it has the sites' times.
[[nodiscard]] KeyFit fit_as_keyed(const ChannelGoal& goal, const Track& track, std::shared_ptr<const KeyTimeline> all);

/// A track's lanes, in groups of four.
[[nodiscard]] std::vector<Four> in_fours(std::span<const float> values, std::size_t lanes);

/// Fills a row for each lane.
void sample_fit(const ChannelGoal& goal, const KeyFit& fit, Rows out);

[[nodiscard]] Track to_track(const ChannelGoal& goal, const KeyFit& fit);

}  // namespace animstep
