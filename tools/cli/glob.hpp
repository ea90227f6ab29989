// Finds the files that a pattern names.
#pragma once

#include <animstep/base/error.hpp>
#include <animstep/io/files.hpp>
#include <vector>

namespace animstep::cli {

/// The files that match, relative to `folder` and sorted. `*` and `?` stay within a name, and `**` is any number of
/// folders. Wildcards pass over hidden names, node_modules and the folder `skipped`. They follow links, and match an
/// extension in any letter case. A folder that can't be read throws Error, or is noted in `unreadable` if that is
/// given.
[[nodiscard]] std::vector<std::string> find_files(const Path& folder, const std::string& pattern, const Path& skipped,
                                                  Diagnostics* unreadable = nullptr);

}  // namespace animstep::cli
