#include <algorithm>
#include <animstep/base/color.hpp>
#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <charconv>

namespace animstep {

std::uint8_t to_byte(float part) {
    return part > 0 ? static_cast<std::uint8_t>((static_cast<int>(std::min(part, 1.0F) * 510) + 1) / 2) : 0;
}

Color parse_color(std::string_view text) {
    std::string digits(text.starts_with('#') ? text.substr(1) : "");
    if (digits.size() == 3) digits = {digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]};
    if (digits.size() == 6) digits += "ff";
    std::uint32_t value = 0;
    const char* end = digits.data() + digits.size();
    if (digits.size() != 8 || std::from_chars(digits.data(), end, value, 16).ptr != end) {
        fail("{} is not a colour; write it like \"#e8590c\", with the quotes", quote(text));
    }
    return rgb(value >> 8, static_cast<float>(value & 0xFF) / 255);
}

std::string to_string(const Color& color) {
    const std::string text = fmt::format("#{:02x}{:02x}{:02x}", to_byte(color.r), to_byte(color.g), to_byte(color.b));
    return color.a == 1 ? text : fmt::format("{}{:02x}", text, to_byte(color.a));
}

}  // namespace animstep
