// Keeps a command's outputs off its inputs.
#pragma once

#include <animstep/io/files.hpp>

#include "cli/command.hpp"

namespace animstep::cli {

/// Throws Error if an output would replace an input or another output, or is named as a picture that it won't be.
void check_output_names(const Command& command, const Arguments& arguments);

/// The same for inputs that only reading the named ones has revealed: sources, buffers, images, goldens.
void keep_outputs_off(const Arguments& arguments, std::span<const Path> inputs);

/// The files that the command has read so far.
[[nodiscard]] std::vector<Path> files_read(const Arguments& arguments);

/// Whether the two names lead to one file, whether or not it exists yet.
[[nodiscard]] bool is_same_file(const Path& a, const Path& b);

}  // namespace animstep::cli
