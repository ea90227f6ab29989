#include "cli/console.hpp"

#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/system/command_line.hpp>
#include <animstep/system/program.hpp>
#include <cerrno>

namespace animstep::cli {
namespace {

[[noreturn]] void fail_to_print() {
    fail("can't write to standard output: {}", std::generic_category().message(errno));
}

/// Runners obey `##[` and `##vso[` anywhere in a line, and `::` at its start. JSON reads the escapes back as they were.
std::string defused(std::string_view text, bool line_starts) {
    std::string safe(text);
    for (const std::string_view opening : {"##[", "##vso["}) {
        for (std::size_t at = 0; (at = safe.find(opening, at)) != std::string::npos;)
            safe.replace(at + opening.size() - 1, 1, "\\u005b");
    }
    for (std::size_t at = 0; line_starts && (at = safe.find("::", at)) != std::string::npos; at += 2) {
        const std::size_t before = at == 0 ? std::string::npos : safe.find_last_not_of(" \t", at - 1);
        if (before == std::string::npos || safe[before] == '\n') safe.replace(at, 1, "\\u003a");
    }
    return safe;
}

void write_out(std::string_view text) {
    if (!os::write_text(stdout, text)) fail_to_print();
}

void write_error(std::string_view text) {
    std::fflush(stdout);  // keeps the two in order where they share a log
    os::write_text(stderr, text);
}

std::size_t characters(std::string_view text) {
    return std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; });
}

}  // namespace

void print(std::string_view text) { write_out(defused(text, true)); }

std::string as_printed(std::string_view name) { return defused(printable(name), false); }

void print_commands(std::string_view lines, bool to_stdout) {
    (to_stdout ? write_out : write_error)(defused(lines, false));
}

bool is_step_summary(const std::string& path) {
    return !path.empty() && path == os::environment("GITHUB_STEP_SUMMARY");
}

void print_line(std::string_view text) { print(std::string(text) + "\n"); }

void print_json(const Json& json) { print(json.pretty()); }

void flush_output() {
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) fail_to_print();
}

void print_error_line(std::string_view text) { write_error(defused(text, true) + "\n"); }

void print_warnings(const Diagnostics& warnings) {
    constexpr std::size_t most = 20;
    for (std::size_t i = 0; i < std::min(warnings.size(), most); ++i) print_error_line(to_string(warnings[i]));
    if (warnings.size() > most) print_error_line("... and " + counted(warnings.size() - most, "more warning"));
}

std::string toned(std::string_view text, Tone tone) {
    static const bool colour =
        os::is_terminal(stdout) && os::environment("NO_COLOR").empty() && os::environment("TERM") != "dumb";
    if (!colour) return std::string(text);
    return fmt::format("\x1b[{}m{}\x1b[0m", tone == Tone::good ? 32 : tone == Tone::bad ? 31 : 33, text);
}

bool errors_go_to_terminal() { return os::is_terminal(stderr) && os::environment("TERM") != "dumb"; }

std::string format_table(const std::vector<std::vector<std::string>>& rows, std::string_view alignment) {
    std::vector<std::size_t> widths(alignment.size());
    for (const std::vector<std::string>& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], characters(row[i]));
    }
    std::string text;
    for (const std::vector<std::string>& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i) {
            const std::string padding(widths[i] - characters(row[i]), ' ');
            text.append("  ").append(alignment[i] == 'r' ? padding + row[i] : row[i] + padding);
        }
        text.erase(text.find_last_not_of(' ') + 1);
        text += '\n';
    }
    return text;
}

std::string shell_word(std::string_view word) { return os::pasted_word(word); }

}  // namespace animstep::cli
