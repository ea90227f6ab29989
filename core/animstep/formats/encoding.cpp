#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/encoding.hpp>

namespace animstep {
namespace {

constexpr std::string_view base64_digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

void append_utf8(std::string& text, std::uint32_t code) {
    const int extra = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    constexpr std::array<std::uint32_t, 4> lead{0, 0xC0, 0xE0, 0xF0};
    text += static_cast<char>(lead[extra] | code >> (6 * extra));
    for (int i = extra - 1; i >= 0; --i) text += static_cast<char>(0x80 | (code >> (6 * i) & 0x3F));
}

std::string from_utf16(std::string_view bytes, const std::string& file) {
    const bool big_endian = bytes.starts_with("\xFE\xFF") || bytes[0] == 0;
    const auto unit = [&](std::size_t at) -> std::uint32_t {
        if (at + 2 > bytes.size())
            fail_at({file}, "the UTF-16 text stops in the middle of a character; the file is cut off");
        const auto first = static_cast<unsigned char>(bytes[at]);
        const auto second = static_cast<unsigned char>(bytes[at + 1]);
        return big_endian ? first << 8 | second : second << 8 | first;
    };
    std::string text;
    text.reserve(bytes.size() / 2);
    for (std::size_t at = 0; at < bytes.size(); at += 2) {
        std::uint32_t code = unit(at);
        if (code >= 0xD800 && code < 0xDC00) {
            at += 2;
            code = 0x10000 + ((code & 0x3FF) << 10 | (unit(at) & 0x3FF));
        }
        append_utf8(text, code);
    }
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

bool is_utf16(std::string_view bytes) {
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) return true;
    return bytes.size() >= 4 && (bytes[0] == 0) != (bytes[1] == 0) && (bytes[0] == 0) == (bytes[2] == 0) &&
           (bytes[1] == 0) == (bytes[3] == 0);
}

std::string decode_text(std::string bytes, const std::string& file) {
    if (is_utf16(bytes)) bytes = from_utf16(bytes, file);
    if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
    unify_line_ends(bytes);
    return bytes;
}

void require_utf8(std::string_view text, const std::string& file) {
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t length = static_cast<signed char>(text[at]) > 0 ? 1 : utf8_length(text.substr(at));
        if (length == 0 || text[at] == 0) {
            const auto line = static_cast<std::uint32_t>(std::ranges::count(text.substr(0, at), '\n') + 1);
            fail_at({file, line}, "byte 0x{:02X} is not UTF-8 text; if this is a text file, save it as UTF-8",
                    static_cast<unsigned char>(text[at]));
        }
        at += length;
    }
}

std::string repair_utf8(std::string_view text) {
    std::string repaired;
    while (!text.empty()) {
        const std::size_t length = utf8_length(text);
        if (length == 0) append_utf8(repaired, static_cast<unsigned char>(text[0]));
        repaired += text.substr(0, length);
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return repaired;
}

std::string decode_base64(std::string_view text) {
    static constexpr auto values = [] {
        std::array<std::uint8_t, 256> table{};
        table.fill(0xFF);
        for (std::size_t i = 0; i < base64_digits.size(); ++i) table[base64_digits[i]] = static_cast<std::uint8_t>(i);
        return table;
    }();
    while (text.ends_with('=')) text.remove_suffix(1);
    std::string bytes(text.size() * 3 / 4, '\0');
    std::uint32_t bits = 0;
    int held = 0;
    std::size_t written = 0;
    for (const char digit : text) {
        const std::uint8_t value = values[static_cast<unsigned char>(digit)];
        if (value == 0xFF) fail("{} is not a base64 digit; the data is damaged", quote({&digit, 1}));
        bits = bits << 6 | value;
        held += 6;
        if (held >= 8) {
            held -= 8;
            bytes[written++] = static_cast<char>(bits >> held);
        }
    }
    return bytes;
}

std::string encode_base64(std::string_view bytes) {
    std::string text;
    text.reserve(bytes.size() / 3 * 4 + 4);
    for (std::size_t at = 0; at < bytes.size(); at += 3) {
        const std::size_t count = std::min<std::size_t>(3, bytes.size() - at);
        std::uint32_t bits = 0;
        for (std::size_t i = 0; i < count; ++i) bits |= static_cast<unsigned char>(bytes[at + i]) << (16 - 8 * i);
        for (std::size_t i = 0; i < 4; ++i) text += i <= count ? base64_digits[bits >> (18 - 6 * i) & 0x3F] : '=';
    }
    return text;
}

}  // namespace animstep
