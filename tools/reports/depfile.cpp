#include "reports/depfile.hpp"

#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/system/files.hpp>

#include "cli/outputs.hpp"

namespace animstep::cli {

namespace {

/// A character that has no escape in both tools becomes `?`. Make takes that for a wildcard, and finds the file. Ninja
/// finds none, and so always bakes again.
std::string depfile_name(const Path& path) {
    std::string text;
    for (const char c : path_text(path)) {
        if (contains(" #:", {&c, 1})) text += '\\';
        text += c == '$' ? "$$" : contains("=;|*\\\t\r\n", {&c, 1}) ? "?" : std::string(1, c);
    }
    return text;
}

}  // namespace

std::string depfile_text(const Path& output, std::span<const Path> inputs) {
    std::string text = depfile_name(output) + ":";
    std::string empty_rules;
    for (const Path& input : inputs) {
        if (!exists(input) || is_same_file(input, output)) continue;
        text += " " + depfile_name(input);
        // To Make a name with % is a pattern, and a pattern's rule counts only if it has a recipe.
        empty_rules += depfile_name(input) + (contains(path_text(input), "%") ? ": ;\n" : ":\n");
    }
    return text + "\n" + empty_rules;
}

}  // namespace animstep::cli
