// `diff` of two frame-time captures.
#pragma once

#include "cli/command.hpp"

namespace animstep::cli {

/// Of the two files that were typed. Throws Error if only one is.
[[nodiscard]] bool are_captures(const Arguments& arguments);

[[nodiscard]] int diff_captures(const Arguments& arguments);

}  // namespace animstep::cli
