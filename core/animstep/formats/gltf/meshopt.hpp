// Packs and decodes buffer views, for EXT_meshopt_compression and KHR_meshopt_compression.
#pragma once

#include <animstep/io/document.hpp>

namespace animstep {

/// `meshopt` is the view's extension. Throws Error for damaged data.
[[nodiscard]] std::string decompress_view(const Node& meshopt, std::string_view source, std::size_t count,
                                          std::size_t stride);

/// Without loss, in the mode ATTRIBUTES. `stride` is a multiple of 4 up to 256, and divides the size.
[[nodiscard]] std::string compress_attributes(std::string_view bytes, std::size_t stride);

/// The same in the mode INDICES, for a `stride` of 2 or 4.
[[nodiscard]] std::optional<std::string> compress_indices(std::string_view bytes, std::size_t stride);

/// For version 1 of the attribute stream. Fills `elements`, which are `stride` bytes each; that is a multiple of 4.
void decode_meshopt_v1(std::string_view source, std::size_t stride, std::string& elements);

}  // namespace animstep
