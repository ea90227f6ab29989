// The one rule for every flag that writes: an output replaces only a file of the kind that it writes, and never a
// golden, an input or another output.
#pragma once

#include "cli/command.hpp"

namespace animstep::cli {

[[nodiscard]] Option output_option(std::string name, FileKind kind, std::string help,
                                   Option::Times times = Option::Times::optional);

/// Throws Error for an output that breaks the rule, as far as can be told before any file is read.
void check_outputs(const Arguments& arguments);

/// The same for one of the files that an option writes into a folder.
void check_output_in_folder(std::string_view option, const Path& path, FileKind kind, bool is_input);

/// Where an option writes. Throws Error if any output would replace a file that the command has read by now.
[[nodiscard]] Path output_path(const Arguments& arguments, std::string_view option);

/// Writes that file, or stdout for Markdown's "-".
void write_output(const Arguments& arguments, std::string_view option, std::string_view bytes);

/// Each of these goes by the file's first bytes, and is false for one that can't be read.
[[nodiscard]] bool is_of_kind(const Path& path, FileKind kind);
[[nodiscard]] bool is_golden(const Path& path);

/// Whether the two names lead to one file, whether or not it exists yet.
[[nodiscard]] bool is_same_file(const Path& a, const Path& b);

}  // namespace animstep::cli
