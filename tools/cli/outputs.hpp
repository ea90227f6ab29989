// Keeps a command's outputs off its inputs.
#pragma once

#include "cli/command.hpp"

namespace animstep::cli {

/// Throws Error if an output would replace an input or another output, or is named as a picture that it won't be.
void check_output_names(const Command& command, const Arguments& arguments);

}  // namespace animstep::cli
