// Turns tracks into what glTF samplers can state.
#pragma once

#include <animstep/sequence/sequence.hpp>

namespace animstep {

/// One track as a glTF sampler holds it.
struct GltfChannel {
    EntityId target = no_entity;
    std::string_view path;           ///< "translation" and so on
    std::string_view interpolation;  ///< "LINEAR", "STEP" or "CUBICSPLINE"
    std::size_t components = 0;      ///< of the output accessor's elements
    std::vector<float> times;
    std::vector<float> values;
    std::vector<Time> teleports;
    bool placeholder = false;  ///< there only because an animation must have a channel
};

/// A clip split into what glTF has channels for and what travels in `extras`.
struct GltfClip {
    std::vector<GltfChannel> channels;
    Sequence rest;
    std::optional<Time> last_key;  ///< of the channels, if that is after the duration
};

/// `morphs` is how many morph targets each entity's mesh has. Throws Error for a curve that glTF can't state exactly.
/// Warns of what other players will show differently.
[[nodiscard]] GltfClip split_for_gltf(const Sequence& clip, std::span<const std::size_t> morphs, Diagnostics& warnings);

}  // namespace animstep
