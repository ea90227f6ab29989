// The forms that a channel's keys can be stored in, and what each costs.
#pragma once

#include <animstep/bake/bake.hpp>
#include <animstep/bake/curve_fit.hpp>

namespace animstep {

enum class KeyNumbers : std::uint8_t {
    floats,
    shorts,    ///< from -1 to 1, in 16 bits
    bytes,     ///< from 0 to 1, in 8
    filtered,  ///< meshopt's quaternions
    steps,     ///< meshopt's multiples of a power of two
};

struct KeyRounding {
    KeyNumbers numbers = KeyNumbers::floats;
    double step = 0;  ///< the most that it may be, for the last two

    [[nodiscard]] bool has_step() const { return numbers == KeyNumbers::filtered || numbers == KeyNumbers::steps; }
};

/// Rounds the keys to what the form holds, or leaves them floats if they are out of its range. Returns which it did.
KeyRounding round_fit(KeyFit& fit, KeyRounding rounding);

/// In bytes of a glTF with their JSON, or in keys for KeyForm::floats. Packed sizes are estimates.
[[nodiscard]] double cost_of_times(KeyForm form, std::size_t keys);
[[nodiscard]] double cost_of_values(KeyForm form, const ChannelGoal& goal, const KeyFit& fit, KeyRounding rounding);

/// Whether one glTF sampler can state the track's curves exactly.
[[nodiscard]] bool gltf_can_state(const Track& track);
[[nodiscard]] bool gltf_can_state(std::span<const Sequence> clips);

/// About what a glTF takes for the clips' keys, unpacked.
[[nodiscard]] double bytes_of_keys(std::span<const Sequence> clips);

}  // namespace animstep
