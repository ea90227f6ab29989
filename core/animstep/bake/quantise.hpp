// The short forms in which glTF holds keys.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

/// A bake rounds its keys to what a form can hold, and measures those. A writer then uses a form only if it gives back
/// exactly the same values, so the file is what was measured.
namespace animstep {

/// The most that rounding to 16 bits turns a quaternion, in radians.
inline constexpr double shorts_angle = 2.0 / 32767;

/// Normalised integers: from -1 to 1 in 16 bits, and from 0 to 1 in 8.
void round_to_shorts(std::span<float> values);
[[nodiscard]] std::optional<std::vector<std::int16_t>> as_shorts(std::span<const float> values);
void round_to_bytes(std::span<float> values);
[[nodiscard]] std::optional<std::vector<std::uint8_t>> as_bytes(std::span<const float> values);

/// Meshopt's quaternion filter: the three smallest lanes, with a step of at most `step`, or else in 15 bits.
[[nodiscard]] double filtered_step(double step);
void round_to_filtered(std::span<float> quaternions, double step);
[[nodiscard]] std::optional<std::vector<std::int16_t>> as_filtered(std::span<const float> quaternions);

/// Ours, because the library's SIMD and scalar versions of this filter round differently.
[[nodiscard]] std::array<std::int16_t, 4> unfiltered(const std::array<std::int16_t, 4>& packed);

/// Meshopt's exponential filter: multiples of the largest power of two that is at most `step`.
void round_to_steps(std::span<float> values, double step);
[[nodiscard]] std::optional<std::vector<std::uint32_t>> as_steps(std::span<const float> values);

}  // namespace animstep
