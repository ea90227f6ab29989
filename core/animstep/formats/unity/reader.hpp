// Reads Unity's .anim files.
#pragma once

#include <animstep/formats/readers.hpp>

namespace animstep {

[[nodiscard]] bool is_unity(std::string_view head, std::string_view bytes);
void read_unity(std::string&& bytes, const Reading& reading);

}  // namespace animstep
