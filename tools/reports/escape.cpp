#include "reports/escape.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/io/encoding.hpp>

namespace animstep::cli {
namespace {

std::string percent(char c) { return fmt::format("%{:02X}", static_cast<unsigned char>(c)); }

bool is_control(char c) { return static_cast<unsigned char>(c) < ' '; }

/// Windows overlooks an extension, and spaces before it.
bool is_device_on_windows(std::string_view name) {
    std::string stem = lower(name.substr(0, name.find('.')));
    stem.erase(stem.find_last_not_of(' ') + 1);
    for (const std::string_view raised : {"¹", "²", "³"}) {
        if (stem.ends_with(raised)) stem.replace(stem.size() - raised.size(), raised.size(), "1");
    }
    return stem == "con" || stem == "prn" || stem == "aux" || stem == "nul" || stem == "conin$" || stem == "conout$" ||
           matches_pattern("com?", stem) || matches_pattern("lpt?", stem);
}

}  // namespace

std::string escape_markup(std::string_view text) {
    std::string result;
    for (const std::string_view line : split(text, '\n')) {
        for (const char c : printable(line)) {
            result += c == '&'    ? "&amp;"
                      : c == '<'  ? "&lt;"
                      : c == '>'  ? "&gt;"
                      : c == '"'  ? "&quot;"
                      : c == '\'' ? "&#39;"
                                  : std::string(1, c);
        }
        result += '\n';
    }
    result.pop_back();
    // XML has no way to write these two.
    for (const char* forbidden : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"}) {
        for (std::size_t at = 0; (at = result.find(forbidden, at)) != std::string::npos;) result.replace(at, 3, "?");
    }
    return result;
}

std::string escape_markdown(std::string_view text) {
    std::string one_line(text);
    std::ranges::replace(one_line, '\n', ' ');
    std::string result;
    for (const char c : printable(one_line)) {
        if (contains("\\`*_[]|~!$#", {&c, 1})) result += '\\';
        result += c == '<'   ? "&lt;"
                  : c == '>' ? "&gt;"
                  : c == '&' ? "&amp;"
                  : c == '@' ? "@&#8203;"
                             : std::string(1, c);
    }
    for (const std::string_view link : {"://", "www."}) {
        for (std::size_t at = 0; (at = result.find(link, at)) != std::string::npos;) result.insert(at + 1, "&#8203;");
    }
    return result;
}

std::string escape_annotation(std::string_view text, bool property) {
    std::string result;
    for (const char c : valid_utf8(std::string(text))) {
        const bool special = c == '%' || is_control(c) || (property && (c == ':' || c == ','));
        result += special ? percent(c) : std::string(1, c);
    }
    return result;
}

std::string escape_script(std::string_view json) {
    std::string result;
    for (const char c : json) c == '<' ? result += "\\u003c" : result += c;
    return result;
}

std::string escape_file_name(std::string_view name) {
    std::string result;
    for (std::size_t at = 0; at < name.size();) {
        const std::size_t length = utf8_length(name.substr(at));
        const char c = name[at];
        const bool bad_start = at == 0 && (c == '.' || c == '-' || c == ' ' || is_device_on_windows(name));
        const bool bad_end = at + 1 == name.size() && (c == '.' || c == ' ');
        const bool special =
            length == 0 || is_control(c) || c == 0x7F || contains("%/\\:*?\"<>|", {&c, 1}) || bad_start || bad_end;
        result += special ? percent(c) : std::string(name.substr(at, length));
        at += special ? 1 : length;
        if (result.size() > 160) return result + fmt::format("%%{:016x}", XXH3_64bits(name.data(), name.size()));
    }
    return result;
}

}  // namespace animstep::cli
