// Removes keys of morph weights and value tracks, lane by lane.
#pragma once

#include <animstep/sequence/track.hpp>

namespace animstep {

/// Whether reduction must keep this key of a linear track: it is a teleport, or an end of a hold.
[[nodiscard]] bool is_pinned(const Track& track, std::size_t key);

/// Drops the keys that only continue a hold, which changes nothing.
[[nodiscard]] Track without_repeated_holds(const Track& track);

/// Drops keys of a linear track while every lane stays within `tolerance` at all times.
[[nodiscard]] Track reduce_values(const Track& track, double tolerance);

}  // namespace animstep
