// The search for keys that can go, within one window of time.
#pragma once

#include <animstep/measure/pose_error.hpp>

namespace animstep {

/// For each track, rising indices of keys.
using KeysByTrack = std::vector<std::vector<std::size_t>>;

struct WindowOptions {
    double limit = 0;            ///< on the pose error
    bool is_whole_clip = false;  ///< the window is the whole clip, so a track's first and last keys may go too
    bool thorough = false;       ///< finer stages and more rounds: a few percent fewer keys, for many times the work
    const std::vector<bool>* untouched = nullptr;  ///< by track
};

/// Position, rotation and scale keys of `dense` that can all go while the pose error against `reference` stays within
/// the limit at `times`. Those include every key's time between their ends, and no change of parents.
[[nodiscard]] KeysByTrack removable_keys(const Sampler& reference, const Sampler& dense,
                                         std::span<const EntityPair> pairs, std::span<const Time> times,
                                         const WindowOptions& options);

}  // namespace animstep
