#include <animstep/base/text.hpp>
#include <animstep/io/syntax_advice.hpp>

namespace animstep {
namespace {

std::string_view advice_for(std::string_view line, Syntax syntax) {
    if (trim(line).starts_with("```")) return "remove the Markdown fence";
    if (contains(line, "\xC2\xA0")) return "a no-break space is near; retype it as a plain one";
    if (syntax == Syntax::yaml) {
        return contains(line.substr(0, line.find_first_not_of(" \t")), "\t") ? "indent with spaces, not tabs" : "";
    }
    if (trim(line).starts_with("//") || trim(line).starts_with("/*") || trim(line).starts_with('#'))
        return "JSON has no comments";
    if (line.size() < 200 && (contains(line, "NaN") || contains(line, "Infinity"))) return "numbers must be finite";
    return {};
}

}  // namespace

std::string syntax_advice(std::string_view text, std::size_t line, Syntax syntax) {
    const std::vector<std::string_view> lines = split(text, '\n');
    // A parser often notices a line late.
    for (const std::size_t near : {line, line - 1}) {
        const std::string_view advice = near < lines.size() ? advice_for(lines[near], syntax) : "";
        if (!advice.empty()) return "; " + std::string(advice);
    }
    return {};
}

std::string json_error_cause(std::string_view message) {
    message.remove_prefix(contains(message, " - ") ? message.find(" - ") + 3 : message.find("] ") + 2);
    return printable(message.substr(0, std::min<std::size_t>(message.find("; last read"), 200)));
}

}  // namespace animstep
