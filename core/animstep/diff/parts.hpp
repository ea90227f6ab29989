// The comparisons behind diff_clips. Each adds to the pair's changes.
#pragma once

#include <animstep/diff/diff.hpp>
#include <animstep/sequence/float_time.hpp>

namespace animstep {

/// Fills in the profile, and names the joints where changes start.
void compare_poses(const Sampler& before, const Sampler& after, const DiffOptions& options, ClipDiff& diff);

/// Cuts, visibility, parents, teleports, weights and values.
void compare_tracks(const DiffOptions& options, ClipDiff& diff);

/// The frames of `--rate`, up to the end of the longer clip.
[[nodiscard]] std::vector<Time> compared_frames(const ClipDiff& diff, Rate rate);

/// Moved, added and removed events.
void compare_events(ClipDiff& diff);

/// Two keys this close are at the same time.
[[nodiscard]] inline Time slack_at(Time time) { return std::max(float_slack(time), nanoseconds(1000)); }

}  // namespace animstep
