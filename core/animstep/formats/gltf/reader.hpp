// Reads glTF 2.0 and GLB.
#pragma once

#include <animstep/formats/readers.hpp>

namespace animstep {

[[nodiscard]] bool is_gltf(std::string_view head, std::string_view bytes);
void read_gltf(std::string&& bytes, const Reading& reading);

}  // namespace animstep
