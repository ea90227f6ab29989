// Turns any motion into a track of holds, lines and cubics that stays within a bound of it.
#pragma once

#include <animstep/formats/fbx/take.hpp>

namespace animstep::fbx {

/// The two keys of a jump lie this far apart, which is just too far for a reader to put both on one frame.
inline constexpr Time jump_gap = nanoseconds(2);

/// A motion from time 0, which is smooth between its corners.
struct Motion {
    std::function<void(Time, std::span<double>)> at;
    Time start;                 ///< what `at` calls time 0
    std::vector<Time> corners;  ///< rising, from 0 to the end
    bool may_jump = false;      ///< at a corner
};

/// What `at` gives through a take, where `curves` are all that it depends on. `at` takes times on the file's timeline.
[[nodiscard]] Motion motion_in(const Take& take, std::span<const KeyCurve* const> curves,
                               std::function<void(Time, std::span<double>)> at, const Allowance& keys);

/// Gives keys to `blank`, which has its kind and lanes. Each corner gets one, and a stretch is split, on frames where
/// it can be, until no lane is off by more than the bound in docs/fbx.md. A motion that stands still gets one key.
[[nodiscard]] Track fit(Track blank, const Motion& motion, Rate rate, const Allowance& keys);

}  // namespace animstep::fbx
