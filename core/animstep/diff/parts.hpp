// The comparisons behind diff_clips. Each adds to the pair's changes.
#pragma once

#include <animstep/diff/diff.hpp>
#include <animstep/sequence/float_time.hpp>

namespace animstep {

/// Fills in the profile, and names the joints where changes start.
void compare_poses(const Sampler& before, const Sampler& after, const DiffOptions& options, double noise,
                   ClipDiff& diff);

/// Cuts, visibility, parents, teleports, weights and values.
void compare_tracks(const DiffOptions& options, ClipDiff& diff);

/// The frames of `--rate`, up to the end of the longer clip.
[[nodiscard]] std::vector<Time> compared_frames(const ClipDiff& diff, Rate rate);

/// The clip's length, loop, fades, units, view and rules.
void compare_settings(ClipDiff& diff);

/// The name, the parent, and what says how it is drawn.
void compare_entity(const DiffOptions& options, const EntityPair& pair, ClipDiff& diff);

/// The change, if `after` is the same motion as `before` some frames later or earlier.
[[nodiscard]] std::optional<Finding> find_shift(const Sampler& before, const Sampler& after, const ClipDiff& diff);

/// Moved, added, removed and changed events.
void compare_events(ClipDiff& diff);

/// Two keys this close are at the same time.
[[nodiscard]] inline Time slack_at(Time time) { return std::max(float_slack(time), nanoseconds(1000)); }

}  // namespace animstep
