// Decodes a buffer view that EXT_meshopt_compression or KHR_meshopt_compression packed.
#pragma once

#include <animstep/io/document.hpp>

namespace animstep {

/// `meshopt` is the view's extension. Throws Error for damaged data.
[[nodiscard]] std::string decompress_view(const Node& meshopt, std::string_view source, std::size_t count,
                                          std::size_t stride);

}  // namespace animstep
