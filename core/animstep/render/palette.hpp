// The colours of every picture.
#pragma once

#include <animstep/base/color.hpp>
#include <array>

/// Hues come from Okabe and Ito's set, which stay apart under the common kinds of colour blindness.
namespace animstep::palette {

inline constexpr Color page = rgb(0xFFFFFF);
inline constexpr Color panel = rgb(0xF3F5F8);
inline constexpr Color backdrop = rgb(0xB4BECB);  // behind sprites, which may be white or black
inline constexpr Color live = rgb(0xD81B1B);
inline constexpr Color rule = rgb(0xD5DAE1);
inline constexpr Color ink = rgb(0x212933);
inline constexpr Color faint_ink = rgb(0x66707C);
inline constexpr Color black = rgb(0x000000);

inline constexpr Color blue = rgb(0x0072B2);
inline constexpr Color orange = rgb(0xE69F00);
inline constexpr Color vermilion = rgb(0xD55E00);

inline constexpr std::array series{blue,          vermilion,     rgb(0x009E73), rgb(0xCC79A7), orange,
                                   rgb(0x56B4E9), rgb(0x333333), rgb(0x999933), rgb(0x882255), rgb(0x888888)};

[[nodiscard]] constexpr Color nth(std::size_t index) { return series[index % series.size()]; }

[[nodiscard]] constexpr Color faded(Color color, double opacity) {
    color.a *= static_cast<float>(opacity);
    return color;
}

}  // namespace animstep::palette
