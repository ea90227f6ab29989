// Tracks that set a value as playback crosses a key, so that what shows depends on the way there.
#pragma once

#include <animstep/sequence/pose.hpp>
#include <animstep/sequence/timeline.hpp>

namespace animstep {

/// The clip's time whose value the track shows at that moment: for a discrete track, that of the key last crossed.
/// Nothing until it has crossed one.
[[nodiscard]] std::optional<Time> time_shown(const Track& track, const Timing& timing, const Moment& moment);

/// Corrects the pose of the moment's own time for a loop's first lap and a ping-pong's way back.
void apply_discrete_tracks(const Sequence& scene, const Moment& moment, Pose& pose);

}  // namespace animstep
