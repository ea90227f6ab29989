// Results go to stdout, and warnings and progress to stderr.
#pragma once

#include <animstep/base/error.hpp>
#include <animstep/io/json.hpp>

namespace animstep::cli {

/// Throws Error if stdout is full or closed. Whatever a CI runner would take for a command is spelled otherwise.
void print(std::string_view text);
void print_line(std::string_view text);
void print_json(const Json& json);
void flush_output();

void print_error_line(std::string_view text);

/// A name as `print` shows it, which is how a user can type it back.
[[nodiscard]] std::string as_printed(std::string_view name);

/// Lines that are meant as commands to a CI runner.
void print_commands(std::string_view lines, bool to_stdout);

/// Whether the path is the one that GitHub Actions shows on a job's page. Other commands of the step may write there
/// too.
[[nodiscard]] bool is_step_summary(const std::string& path);

void print_warnings(const Diagnostics& warnings);

enum class Tone : std::uint8_t { good, bad, notice };

/// In colour if stdout is a terminal and NO_COLOR isn't set.
[[nodiscard]] std::string toned(std::string_view text, Tone tone);

[[nodiscard]] bool errors_go_to_terminal();

/// Columns padded to line up. `alignment` has an `l` or an `r` for each.
[[nodiscard]] std::string format_table(const std::vector<std::vector<std::string>>& rows, std::string_view alignment);

/// A word as a shell would need it typed.
[[nodiscard]] std::string shell_word(std::string_view word);

}  // namespace animstep::cli
