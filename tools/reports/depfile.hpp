// The list of a bake's inputs that Make and Ninja both read.
#pragma once

#include <animstep/io/files.hpp>
#include <span>

namespace animstep::cli {

/// A rule for the output, and an empty one for each input, so that deleting an input doesn't stop Make.
[[nodiscard]] std::string depfile_text(const Path& output, std::span<const Path> inputs);

}  // namespace animstep::cli
