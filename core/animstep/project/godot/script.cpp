#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/project/godot/script.hpp>

namespace animstep::godot {
namespace {

bool is_name_letter(unsigned char c) {
    return c >= 0x80 || c == '_' || c == '.' || (c >= '0' && c <= '9') || ((c | 0x20U) >= 'a' && (c | 0x20U) <= 'z');
}

/// Names, and strings with their opening quote.
std::vector<std::string_view> words_of_line(std::string_view line) {
    std::vector<std::string_view> words;
    for (std::size_t at = 0; at < line.size() && line[at] != '#';) {
        std::size_t end = at + 1;
        const bool is_string = line[at] == '"' || line[at] == '\'';
        if (is_string) end = std::min(line.find(line[at], end), line.size());
        while (is_name_letter(line[at]) && end < line.size() && is_name_letter(line[end])) ++end;
        if (is_string || is_name_letter(line[at])) words.push_back(line.substr(at, end - at));
        at = is_string ? end + 1 : end;
    }
    return words;
}

}  // namespace

Script parse_gdscript(std::string text) {
    Script script{std::move(text), true};
    for (std::string_view line : split(script.text, '\n')) {
        if (line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
        // What is indented is a function's or an inner class's, unless it closes an annotation of several lines.
        if (line.empty() || (is_space(line[0]) && !contains(line, ") var ")) || line.starts_with("class ")) continue;
        const std::vector<std::string_view> words = words_of_line(line);
        for (std::size_t i = 0; i + 1 < words.size(); ++i) {
            const std::string_view next = words[i + 1];
            if (words[i] == "var" || words[i] == "const") script.variables.emplace(next);
            if (words[i] == "func") script.methods.emplace(next);
            if (words[i] == "class_name" && script.class_name.empty()) script.class_name = next;
            if (words[i] != "extends" || !script.base.empty()) continue;
            script.base_is_path = !is_name_letter(next[0]);
            script.base = next.substr(script.base_is_path ? 1 : 0);
        }
    }
    return script;
}

}  // namespace animstep::godot
