// Writes a film as a GIF that loops.
#pragma once

#include <animstep/render/film.hpp>

namespace animstep {

[[nodiscard]] std::string encode_gif(const Film& film);

/// At most 255 colours for all the frames, as 0xRRGGBB. The commonest are kept exactly, so pixel art and flat areas
/// stay as they are.
[[nodiscard]] std::vector<std::uint32_t> palette_for(std::span<const Image> frames);

[[nodiscard]] inline std::uint32_t packed_rgb(const std::uint8_t* pixel) {
    return pixel[0] << 16 | pixel[1] << 8 | pixel[2];
}
[[nodiscard]] inline glm::ivec3 unpacked_rgb(std::uint32_t color) {
    return {color >> 16, color >> 8 & 0xFF, color & 0xFF};
}

}  // namespace animstep
