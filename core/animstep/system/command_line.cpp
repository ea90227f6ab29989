#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/system/command_line.hpp>
#include <utility>

namespace animstep::os {
namespace {

bool is_plain_word(std::string_view word, std::string_view also) {
    const std::string plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:";
    return !word.empty() && word.find_first_not_of(plain + std::string(also)) == std::string_view::npos;
}

/// Backslashes are doubled where a quote follows them, and nowhere else.
std::string in_double_quotes(std::string_view word) {
    std::string text = "\"";
    std::size_t backslashes = 0;
    for (const char c : word) {
        if (c == '"') text.append(backslashes + 1, '\\');
        backslashes = c == '\\' ? backslashes + 1 : 0;
        text += c;
    }
    return text.append(backslashes, '\\') + '"';
}

}  // namespace

std::vector<std::string> split_words(std::string_view command, Shell shell) {
    std::vector<std::string> words;
    bool in_word = false;
    char open_quote = 0;
    for (std::size_t at = 0; at < command.size(); ++at) {
        const char c = command[at];
        if (open_quote == 0 && is_space(c)) {
            in_word = false;
            continue;
        }
        if (!std::exchange(in_word, true)) words.emplace_back();
        const bool escapes = c == '\\' && shell == Shell::posix && at + 1 < command.size() &&
                             (open_quote == 0 || (open_quote == '"' && contains("\"\\", command.substr(at + 1, 1))));
        if (escapes) {
            words.back() += command[++at];
        } else if (open_quote == 0 ? c == '"' || c == '\'' : c == open_quote) {
            open_quote = open_quote == 0 ? c : '\0';
        } else {
            words.back() += c;
        }
    }
    if (open_quote != 0) fail("the command {} has a quote that is never closed", quote(command));
    if (words.empty()) fail("the command is empty");
    return words;
}

std::string pasted_word(std::string_view word, Shell shell) {
    if (is_plain_word(word, shell == Shell::posix ? "=,@%" : "=\\")) return std::string(word);
    if (shell == Shell::windows) return in_double_quotes(word);
    std::string quoted = "'";
    for (const char c : word) quoted += c == '\'' ? "'\\''" : std::string(1, c);
    return quoted + "'";
}

std::string windows_command_line(std::span<const std::string> words) {
    std::vector<std::string> quoted;
    for (const std::string& word : words) quoted.push_back(pasted_word(word, Shell::windows));
    return join(quoted, " ");
}

std::string batch_command_line(std::span<const std::string> words) {
    std::vector<std::string> quoted;
    for (const std::string& word : words) {
        if (word.find_first_of("\"%\r\n") != std::string::npos) {
            fail(
                "a batch file can't be given {}, since cmd.exe would act on its \", % or line break; name the program "
                "that the batch file runs",
                quote(word));
        }
        quoted.push_back(is_plain_word(word, "\\") ? word : in_double_quotes(word));  // a bare = would split it
    }
    // No AutoRun script, no !variables!, and only the outer quotes come off.
    return fmt::format("cmd.exe /d /v:off /s /c \"{}\"", join(quoted, " "));
}

}  // namespace animstep::os
