// Forms of a path. MinGW's own lexically_normal() and absolute() drop the first slash of \\server\share; these keep it.
#pragma once

#include <filesystem>

namespace animstep {

/// What `name` means in `folder`, with `.` and `..` worked out.
[[nodiscard]] std::filesystem::path path_from(const std::filesystem::path& folder, const std::filesystem::path& name);

/// An empty path is the current folder. The result is empty on failure.
[[nodiscard]] std::filesystem::path absolute_path(const std::filesystem::path& path);

/// The same, with links followed as far as the path exists, so that two names of one file are equal.
[[nodiscard]] std::filesystem::path real_path(const std::filesystem::path& path);

}  // namespace animstep
