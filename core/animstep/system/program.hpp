// This program, as each system sees it: its arguments, environment, terminal and interrupts.
#pragma once

#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace animstep::os {

/// Call it first in main. It returns the arguments after the program's name, in UTF-8, and makes a closed pipe or a
/// file-size limit an ordinary error. An interrupt stops the programs that were started, and calls `clean_up`.
[[nodiscard]] std::vector<std::string> start_program(int count, char** arguments, void (*clean_up)());

/// Empty if it isn't set.
[[nodiscard]] std::string environment(const char* name);

[[nodiscard]] std::filesystem::path own_file();
[[nodiscard]] unsigned own_id();

[[nodiscard]] bool is_terminal(std::FILE* stream);

/// Writes UTF-8, and returns whether it could. Every terminal obeys the escapes for the eight colours, their reset and
/// erasing a line.
bool write_text(std::FILE* stream, std::string_view text);

}  // namespace animstep::os
