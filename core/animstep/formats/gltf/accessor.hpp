// Decodes glTF accessors into numbers.
#pragma once

#include <animstep/formats/gltf/file.hpp>
#include <span>

namespace animstep {

inline constexpr int gltf_float = 5126;
inline constexpr int gltf_short = 5122;

inline constexpr int gltf_unsigned_byte = 5121;

[[nodiscard]] std::size_t component_count(const Node& accessor);

/// The bytes of one element, without stride.
[[nodiscard]] std::size_t element_bytes(const Node& accessor);

/// The finite numbers of the accessor that `reference` names, which has `components` in each element. Normalised
/// integers, strides and sparse values are resolved.
[[nodiscard]] std::vector<float> read_floats(GltfFile& file, const Node& reference, std::size_t components);

/// The same for unsigned integers, which a float can't always hold.
[[nodiscard]] std::vector<std::uint32_t> read_indices(GltfFile& file, const Node& reference, std::size_t components);

/// Scales whole numbers that were decoded elsewhere, if `accessor` says that they are normalised.
void normalize_as(const Node& accessor, std::span<float> values);

}  // namespace animstep
