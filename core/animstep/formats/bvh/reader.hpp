// Reads Biovision motion capture.
#pragma once

#include <animstep/formats/readers.hpp>
#include <string>
#include <string_view>

namespace animstep {

[[nodiscard]] bool is_bvh(std::string_view head, std::string_view bytes);
void read_bvh(std::string&& bytes, const Reading& reading);

}  // namespace animstep
