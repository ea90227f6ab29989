// Files that hold one JSON object on each line.
#pragma once

#include <animstep/io/document.hpp>
#include <functional>

namespace animstep {

/// Calls `use` with each line that isn't blank. `text` starts on line `first_line` of the file.
void for_each_json_line(std::string_view text, const std::string& file, const std::function<void(const Node&)>& use,
                        std::uint32_t first_line = 1);

}  // namespace animstep
