// On which frames a stretch of noise starts and stops, and how large it is.
#pragma once

#include <animstep/lint/motion/gait.hpp>

namespace animstep {

/// White noise of deviation 1 gives fourth differences of this deviation: the root of 70.
inline constexpr double snap_of_noise = 8.3666;

/// The fourth differences of the path that these steps make. Number `i` is made from the frames `i` to `i + 4`.
[[nodiscard]] std::vector<Vec3d> snaps_of(std::span<const Vec3d> steps);

/// The deviation, along each axis, of the noise that would make these. A few sharp corners among them hardly count.
[[nodiscard]] Vec3d noise_in(std::span<const Vec3d> snaps);

/// The snaps that are centred on these frames, and never none.
[[nodiscard]] std::span<const Vec3d> snaps_within(std::span<const Vec3d> snaps, FrameSpan frames);

/// The frames that hold the noise which was seen in the snaps from `from` to `end`.
[[nodiscard]] FrameSpan noisy_frames(std::span<const Vec3d> snaps, std::size_t from, std::size_t end);

}  // namespace animstep
