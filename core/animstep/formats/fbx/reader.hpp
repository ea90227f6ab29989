// Reads FBX 7, binary or ASCII. Each take becomes a clip.
#pragma once

#include <animstep/formats/readers.hpp>

namespace animstep {

[[nodiscard]] bool is_fbx(std::string_view head, std::string_view bytes);
/// Returns where each clip starts on the file's own timeline.
[[nodiscard]] std::vector<Time> read_fbx_takes(std::string&& bytes, const Reading& reading);

}  // namespace animstep
