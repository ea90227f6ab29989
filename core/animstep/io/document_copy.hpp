// Copies part of one document into another.
#pragma once

#include <animstep/io/document.hpp>

namespace animstep {

/// Adds `node` and all that it holds, `lines_down` further down the file.
void add_copy(Document& document, const Node& node, std::uint32_t lines_down = 0);

}  // namespace animstep
