// The one rule for every flag that writes: an output replaces only a file of the kind that it writes, and never a
// golden, an input or another output.
#pragma once

#include "cli/command.hpp"

namespace animstep::cli {

[[nodiscard]] Option output_option(std::string name, FileKind kind, std::string help,
                                   Option::Times times = Option::Times::optional);

/// Throws Error for an output that breaks the rule, as far as can be told before any file is read.
void check_outputs(const Arguments& arguments);

/// Where an option writes. Throws Error if any output would replace a file that the command has read by now.
[[nodiscard]] Path output_path(const Arguments& arguments, std::string_view option);

/// Writes that file, or stdout for Markdown's "-".
void write_output(const Arguments& arguments, std::string_view option, std::string_view bytes);

/// Each of these goes by the file's first bytes, and is false for one that can't be read.
[[nodiscard]] bool is_of_kind(const Path& path, FileKind kind);
[[nodiscard]] bool is_golden(const Path& path);

/// The files that the command has read so far.
[[nodiscard]] std::vector<Path> files_read(const Arguments& arguments);

/// Whether the two names lead to one file, whether or not it exists yet.
[[nodiscard]] bool is_same_file(const Path& a, const Path& b);

}  // namespace animstep::cli
