// Colours, as numbers and as text.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace animstep {

/// sRGB and opacity, each from 0 to 1.
struct Color {
    float r = 0;
    float g = 0;
    float b = 0;
    float a = 1;

    friend bool operator==(const Color&, const Color&) = default;
};

/// From 0xRRGGBB.
[[nodiscard]] constexpr Color rgb(std::uint32_t hex, float alpha = 1) {
    const auto part = [&](int shift) { return static_cast<float>((hex >> shift) & 0xFF) / 255; };
    return {part(16), part(8), part(0), alpha};
}

[[nodiscard]] constexpr Color mix(const Color& from, const Color& to, float amount) {
    const auto part = [&](float a, float b) { return a + (b - a) * amount; };
    return {part(from.r, to.r), part(from.g, to.g), part(from.b, to.b), part(from.a, to.a)};
}

/// Clamped, and rounded to 0 to 255.
[[nodiscard]] std::uint8_t to_byte(float part);

/// `#rgb`, `#rrggbb` or `#rrggbbaa`. Throws Error for anything else.
[[nodiscard]] Color parse_color(std::string_view text);
[[nodiscard]] std::string to_string(const Color& color);

}  // namespace animstep
