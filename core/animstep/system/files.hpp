// What each system does its own way with files. Paths in strings are UTF-8 on all of them.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <string>

namespace animstep {

/// The path as messages and reports give it: with forward slashes, on Windows too.
[[nodiscard]] std::string path_text(const std::filesystem::path& path);

}  // namespace animstep

namespace animstep::os {

enum class Access : std::uint8_t { read, write };

/// Binary, and not inherited by other programs. Null, with errno set, if it can't be opened.
[[nodiscard]] std::FILE* open_file(const std::filesystem::path& path, Access access);

/// Why the last call on a file failed.
[[nodiscard]] std::string file_problem();

/// 0 for a pipe or a device.
[[nodiscard]] std::size_t size_of(std::FILE* file);

/// Puts `from` in the place of `to` in one step, or says why it can't.
[[nodiscard]] std::optional<std::string> replace_file(const std::filesystem::path& from,
                                                      const std::filesystem::path& to);

/// Makes a folder for this user alone, whose name is `start` and a few more letters. Empty, with errno set, on failure.
[[nodiscard]] std::filesystem::path make_private_folder(const std::filesystem::path& start);

/// Whether the path's last part finds a file only because the system overlooks the case of its letters.
[[nodiscard]] bool is_in_wrong_case(const std::filesystem::path& path);

/// Whether a link to a folder can be told from a folder.
[[nodiscard]] bool sees_links();

}  // namespace animstep::os
