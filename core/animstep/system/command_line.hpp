// Commands as text and as words, by the customs of each system.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace animstep::os {

enum class Shell : std::uint8_t { posix, windows };

#ifdef _WIN32
inline constexpr Shell own_shell = Shell::windows;
#else
inline constexpr Shell own_shell = Shell::posix;
#endif

/// Splits at spaces outside single or double quotes, and expands nothing. A backslash escapes as in a POSIX shell, but
/// on Windows it is part of a path.
[[nodiscard]] std::vector<std::string> split_words(std::string_view command, Shell shell = own_shell);

/// Quoted if need be, for a command that someone will paste into their shell.
[[nodiscard]] std::string pasted_word(std::string_view word, Shell shell = own_shell);

/// The line from which a Windows program's C runtime gets these words back.
[[nodiscard]] std::string windows_command_line(std::span<const std::string> words);

/// The line for cmd.exe to run a batch file with. Throws Error for a word that cmd.exe would change, however quoted.
[[nodiscard]] std::string batch_command_line(std::span<const std::string> words);

}  // namespace animstep::os
