// Version 1 of meshopt's attribute stream, which KHR_meshopt_compression added and the packaged library predates.
#pragma once

#include <string>
#include <string_view>

namespace animstep {

inline constexpr char meshopt_v1_header = '\xA1';

/// Fills `elements`, which are `stride` bytes each; that is a multiple of 4. Throws Error for damaged data.
void decode_meshopt_v1(std::string_view source, std::size_t stride, std::string& elements);

}  // namespace animstep
