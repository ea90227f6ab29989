#include <utf8.h>
#include <yaml-cpp/binary.h>

#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/io/encoding.hpp>

namespace animstep {
namespace {

bool is_base64_digit(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '/' && c <= '9') || c == '+';
}

std::string from_utf16(std::string_view bytes) {
    const std::size_t high = bytes.starts_with("\xFE\xFF") ? 0 : 1;
    std::u16string units(bytes.size() / 2, 0);
    for (std::size_t i = 0; i < units.size(); ++i) {
        units[i] =
            static_cast<unsigned char>(bytes[2 * i + high]) << 8 | static_cast<unsigned char>(bytes[2 * i + 1 - high]);
    }
    if ((units.back() & 0xFC00) == 0xD800) units.back() = 0xFFFD;  // half a pair, past which the library would read
    std::string text;
    utf8::unchecked::utf16to8(units.begin(), units.end(), std::back_inserter(text));
    return text;
}

void unify_line_ends(std::string& text) {
    std::size_t kept = text.find('\r');
    if (kept == std::string::npos) return;
    for (std::size_t at = kept; at < text.size(); ++at) {
        if (text[at] != '\r') {
            text[kept++] = text[at];
        } else if (text[at + 1] != '\n') {
            text[kept++] = '\n';
        }
    }
    text.resize(kept);
}

}  // namespace

bool has_utf16_mark(std::string_view bytes) { return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"); }

std::string valid_utf8(std::string text) {
    // Most text is ASCII throughout, which a loop with no branch tells far sooner.
    unsigned char bits = 0;
    for (const char byte : text) bits |= static_cast<unsigned char>(byte);
    if (bits < 0x80 || utf8::is_valid(text.begin(), text.end())) return text;
    std::string valid;
    utf8::unchecked::replace_invalid(text.begin(), text.end(), std::back_inserter(valid));
    return valid;
}

std::string decode_text(std::string bytes, const std::string& file) {
    bytes = valid_utf8(has_utf16_mark(bytes) ? from_utf16(bytes) : std::move(bytes));
    if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
    refuse_binary(std::string_view(bytes).substr(0, 4), file);
    unify_line_ends(bytes);
    refuse_lfs_pointer(bytes, file);
    refuse_conflict(bytes, file);
    return bytes;
}

void refuse_binary(std::string_view text, const std::string& file) {
    if (const std::size_t zero = text.find('\0'); zero != std::string_view::npos) {
        fail_at({file, static_cast<std::uint32_t>(std::ranges::count(text.substr(0, zero), '\n') + 1)},
                "byte 0x00 is not UTF-8 text; if this is a text file, save it as UTF-8");
    }
}

void refuse_lfs_pointer(std::string_view bytes, const std::string& file) {
    if (bytes.starts_with("version https://git-lfs")) fail_at({file}, "this is a Git LFS pointer; run `git lfs pull`");
}

void refuse_conflict(std::string_view text, const std::string& file, std::uint32_t first_line) {
    for (std::size_t at = 0; (at = text.find("<<<<<<< ", at)) != std::string_view::npos; ++at) {
        if (at > 0 && text[at - 1] != '\n') continue;
        fail_at({file, first_line + static_cast<std::uint32_t>(std::ranges::count(text.substr(0, at), '\n'))},
                "the file has a merge conflict; resolve it, and remove the <<<<<<< markers");
    }
}

std::string decode_base64(std::string_view text) {
    while (text.ends_with('=')) text.remove_suffix(1);
    if (const auto* bad = std::ranges::find_if_not(text, is_base64_digit); bad != text.end())
        fail("{} is not a base64 digit; the data is damaged", quote({bad, 1}));
    std::string whole_groups(text);
    whole_groups.resize((text.size() + 3) / 4 * 4, 'A');
    const std::vector<unsigned char> bytes = YAML::DecodeBase64(whole_groups);
    return {bytes.data(), bytes.data() + text.size() * 3 / 4};
}

std::string encode_base64(std::string_view bytes) {
    return YAML::EncodeBase64(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
}

}  // namespace animstep
