// Cuts time into spans in which motion is smooth, so that a few samples bound it.
#pragma once

#include <animstep/sequence/sequence.hpp>

namespace animstep {

/// A span of time, both ends included, in which nothing jumps and every curve is close to a parabola.
struct Stretch {
    Time from;
    Time to;

    [[nodiscard]] Time middle() const { return from + (to - from) / 2; }
};

/// Whether the track plays, and moves an entity.
[[nodiscard]] inline bool plays_motion(const Track& track) { return moves_entity(track.kind) && track.plays(); }

/// Into how many equal parts the stretch after `key` must go for each to be close to a parabola.
[[nodiscard]] std::int64_t parts_needed(const Track& track, std::size_t key);

/// Covers 0 to `end`, cut at every key of the tracks and at `extra_cuts`. Jumps within float32 rounding of each other
/// count as one, and the sliver between them is left out.
[[nodiscard]] std::vector<Stretch> smooth_stretches(std::span<const Track* const> tracks, Time end,
                                                    std::vector<Time> extra_cuts = {});

/// The same for all that bears on the poses of two sequences, up to the end of the longer.
[[nodiscard]] std::vector<Stretch> smooth_stretches(const Sequence& a, const Sequence& b, bool with_weights = false);

/// A stretch of no length at each time.
[[nodiscard]] std::vector<Stretch> instants_at(std::span<const Time> times);

/// The start, middle and end of each stretch, with shared ends once. `starts` gets where each stretch's three begin.
[[nodiscard]] std::vector<Time> probe_times(std::span<const Stretch> stretches,
                                            std::vector<std::size_t>* starts = nullptr);

/// Frames from 0, then the exact end. Throws Error past the limit on frames.
[[nodiscard]] std::vector<Time> frame_times(Rate rate, Time end);

}  // namespace animstep
