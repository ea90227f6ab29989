// Cuts a stretch out of a track, as an engine does when it splits a model's take into clips.
#pragma once

#include <animstep/sequence/track.hpp>

namespace animstep {

[[nodiscard]] std::span<const Time> times_within(std::span<const Time> times, Time from, Time length);

/// What a track of numbers does for `length` from `from`, moved to start at 0.
[[nodiscard]] Track cut_track(const Track& track, Time from, Time length, Rate rate);

}  // namespace animstep
