// Recognises FBX, and says how to convert it.
#pragma once

#include <animstep/formats/readers.hpp>

namespace animstep {

[[nodiscard]] bool is_fbx(std::string_view head, std::string_view bytes);
void read_fbx(std::string&& bytes, const Reading& reading);

}  // namespace animstep
