// Turns tracks into what glTF samplers can state.
#pragma once

#include <animstep/formats/gltf/target.hpp>
#include <animstep/sequence/sequence.hpp>
#include <functional>

namespace animstep {

/// One track as a glTF sampler holds it.
struct GltfChannel {
    GltfTarget drives;  ///< with the entity for its node
    CurveKind curve = CurveKind::linear;
    std::size_t components = 0;  ///< of the output accessor's elements
    std::vector<float> times;
    std::vector<float> values;
    std::vector<Time> teleports;
    bool placeholder = false;                         ///< there only because an animation must have a channel
    std::optional<std::vector<std::int16_t>> shorts;  ///< the values, if they are rotations that 16 bits hold exactly
};

/// A clip split into what glTF has channels for and what travels in `extras`.
struct GltfClip {
    std::vector<GltfChannel> channels;
    Sequence rest;
    std::optional<Time> last_key;  ///< of the channels, if that is after the duration
};

/// What the file that a clip is written into has room for.
struct GltfRoom {
    std::span<const Entity> nodes;                       ///< as a reader would see them, one for each entity
    std::function<bool(const GltfTarget&)> has_channel;  ///< for a value or for visibility, which need a pointer
    std::function<bool(const GltfTarget&)> can_omit;     ///< if set, whether a channel would add nothing
};

/// Throws Error for a curve that glTF can't state exactly. Warns of what other players will show differently.
[[nodiscard]] GltfClip split_for_gltf(const Sequence& clip, const GltfRoom& room, Diagnostics& warnings);

}  // namespace animstep
