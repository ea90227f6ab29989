// Reads and writes PNG, with animstep's note inside.
#pragma once

#include <animstep/render/sheet.hpp>

namespace animstep {

[[nodiscard]] bool is_png(std::string_view bytes);

/// What animstep notes in its own pictures, in a text chunk.
struct PngNote {
    std::vector<PanelPlace> places;
    std::optional<Framing> framing;
    std::string golden_of;
};

[[nodiscard]] std::string encode_png(const Image& image, const PngNote& note = {});
[[nodiscard]] std::string encode_png(const DrawnSheet& sheet, const std::string& golden_of = {});

/// A PNG file whose chunks and checksums have been checked. It points into the bytes.
struct PngFile {
    std::string file;
    std::string_view bytes;
    int width = 0;
    int height = 0;
    int bit_depth = 0;
    int plain_channels = 0;  ///< 3 or 4 for 8-bit RGB or RGBA with nothing else to it; otherwise 0
    std::vector<std::string_view> data;
    PngNote note;  ///< empty for other programs' pictures
    bool animated = false;
};

/// Throws Error for a file that is damaged, cut off or too large.
[[nodiscard]] PngFile open_png(std::string_view bytes, const std::string& file);
/// Throws Error unless `decode_png` gives all that the file shows.
void require_comparable(const PngFile& png);

[[nodiscard]] Image decode_png(const PngFile& png);

/// A PNG, JPEG, WebP, BMP, TGA, GIF or PSD. Throws Error for any other format, and for one that is damaged or too
/// large.
[[nodiscard]] Image decode_image(std::string_view bytes);

/// A PNG or JPEG texture; nothing for any other format, or a damaged one.
[[nodiscard]] std::optional<Image> try_decode_image(std::string_view bytes);

}  // namespace animstep
