#include <libdeflate.h>
#include <stb_image.h>
#include <webp/decode.h>

#include <algorithm>
#include <animstep/base/limits.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/png/png.hpp>
#include <animstep/io/document.hpp>
#include <animstep/io/encoding.hpp>
#include <cstring>

namespace animstep {
namespace {

constexpr std::string_view signature = "\x89PNG\r\n\x1A\n";
constexpr std::string_view note_prefix("animstep\0\0\0\0\0", 13);

std::size_t read_u32(std::string_view bytes) {
    std::size_t value = 0;
    for (const char byte : bytes.substr(0, 4)) value = value << 8 | static_cast<unsigned char>(byte);
    return value;
}

PngNote read_note(std::string_view text, const std::string& file) {
    const Document document = parse_json(text, file, true);
    const Node root = document.root();
    PngNote note{.framing = root.at("framing").as(parse_framing)};
    if (const auto name = root.find("golden_of")) note.golden_of = name->string();
    for (const Node& frame : root.items("frames")) {
        const std::vector<Node> items = frame.items();
        if (items.size() != 5) frame.fail("a frame is x, y, width, height and time");
        const auto side = [&](std::size_t i) { return static_cast<int>(items[i].integer(0, limits::image_side)); };
        note.places.push_back({{side(0), side(1), side(2), side(3)}, items[4].as(parse_time, std::nullopt)});
    }
    return note;
}

void read_header(std::string_view body, PngFile& png) {
    if (body.size() != 13) fail_at({png.file}, "the PNG's header is damaged");
    located({png.file}, [&] {
        require_image_size(static_cast<std::int64_t>(read_u32(body)),
                           static_cast<std::int64_t>(read_u32(body.substr(4))));
    });
    png.width = static_cast<int>(read_u32(body));
    png.height = static_cast<int>(read_u32(body.substr(4)));
    png.bit_depth = static_cast<unsigned char>(body[8]);
    const bool interlaced = body[12] != 0;
    if (png.bit_depth == 8 && !interlaced) png.plain_channels = body[9] == 2 ? 3 : body[9] == 6 ? 4 : 0;
}

int paeth(int left, int above, int corner) {
    // The same choice as the specification's three distances, without their unpredictable branches.
    const int threshold = corner * 3 - (left + above);
    const int low = std::min(left, above);
    const int high = std::max(left, above);
    return threshold <= low ? high : high <= threshold ? low : corner;
}

/// `row` may start before `filtered` in the same buffer. `above` is all zeros for the first row.
template <std::size_t Channels>
void unfilter(int filter, const std::uint8_t* filtered, const std::uint8_t* above, std::size_t size,
              std::uint8_t* row) {
    std::memmove(row, filtered, size);
    const auto add_each = [&](auto predict) {
        std::array<int, Channels> left{};
        std::array<int, Channels> corner{};
        for (std::size_t at = 0; at < size; at += Channels) {
#pragma GCC unroll 4
            for (std::size_t i = 0; i < Channels; ++i) {
                const int up = above[at + i];
                left[i] = (row[at + i] + predict(left[i], up, corner[i])) & 0xFF;
                row[at + i] = static_cast<std::uint8_t>(left[i]);
                corner[i] = up;
            }
        }
    };
    if (filter == 1) add_each([](int left, int, int) { return left; });
    for (std::size_t at = 0; filter == 2 && at < size; ++at) row[at] += above[at];
    if (filter == 3) add_each([](int left, int up, int) { return (left + up) / 2; });
    if (filter == 4) add_each([](int left, int up, int corner) { return paeth(left, up, corner); });
}

/// The usual kind of file. No PNG library can be given libdeflate, and without it an image diff takes far longer; see
/// `read_png` in bench/pictures.cpp.
Image decode_plain(const PngFile& png) {
    std::string joined;
    for (std::size_t i = 0; png.data.size() > 1 && i < png.data.size(); ++i) joined += png.data[i];
    const std::string_view compressed = png.data.size() == 1 ? png.data[0] : joined;
    const std::size_t row_bytes = static_cast<std::size_t>(png.width) * png.plain_channels;
    const std::size_t size = (row_bytes + 1) * png.height;
    constexpr std::size_t best_deflate_ratio = 1032;
    if (size / best_deflate_ratio > compressed.size())
        fail_at({png.file}, "the PNG has too little data for its size; it is damaged");

    Image image(png.width, png.height, png.plain_channels);
    std::uint8_t* bytes = image.pixel(0, 0);
    const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (libdeflate_zlib_decompress(inflater.get(), compressed.data(), compressed.size(), bytes, size, nullptr) !=
        LIBDEFLATE_SUCCESS) {
        fail_at({png.file}, "the PNG's pixel data is damaged");
    }
    const std::vector<std::uint8_t> zeros(row_bytes);
    for (int y = 0; y < png.height; ++y) {
        const std::uint8_t* filtered = bytes + y * (row_bytes + 1);
        if (*filtered > 4) fail_at({png.file}, "the PNG's pixel data is damaged");
        (png.plain_channels == 3 ? unfilter<3> : unfilter<4>)(*filtered, filtered + 1,
                                                              y == 0 ? zeros.data() : image.pixel(0, y - 1), row_bytes,
                                                              image.pixel(0, y));
    }
    return image;
}

std::optional<Image> decode_with_stb(std::string_view bytes) {
    const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
    const auto size = static_cast<int>(bytes.size());
    int width = 0;
    int height = 0;
    int channels = 0;
    if (stbi_info_from_memory(data, size, &width, &height, &channels) == 0) return {};
    Image image(width, height, 4);
    const std::unique_ptr<unsigned char, void (*)(void*)> pixels(
        stbi_load_from_memory(data, size, &width, &height, &channels, 4), stbi_image_free);
    if (!pixels || width != image.width() || height != image.height()) return {};
    std::memcpy(image.pixel(0, 0), pixels.get(), image.bytes().size());
    return image;
}

std::optional<Image> decode_webp(std::string_view bytes) {
    const auto* data = reinterpret_cast<const std::uint8_t*>(bytes.data());
    int width = 0;
    int height = 0;
    if (WebPGetInfo(data, bytes.size(), &width, &height) == 0) return {};
    Image image(width, height, 4);
    if (WebPDecodeRGBAInto(data, bytes.size(), image.pixel(0, 0), image.bytes().size(), 4 * width) == nullptr)
        return {};
    return image;
}

}  // namespace

bool is_png(std::string_view bytes) { return bytes.starts_with(signature); }

PngFile open_png(std::string_view bytes, const std::string& file) {
    refuse_lfs_pointer(bytes, file);
    if (!is_png(bytes)) fail_at({file}, "this is not a PNG file");
    PngFile png{file, bytes};
    for (std::string_view rest = bytes.substr(signature.size());;) {
        const std::size_t length = read_u32(rest);
        if (rest.size() < length + 12) fail_at({file}, "the PNG is cut off");
        const std::string_view type = rest.substr(4, 4);
        const std::string_view body = rest.substr(8, length);
        if (libdeflate_crc32(0, type.data(), length + 4) != read_u32(rest.substr(8 + length))) {
            fail_at({file}, "the PNG is damaged: its {} chunk fails its checksum", quote(type));
        }
        if ((type == "IHDR") != (png.width == 0)) fail_at({file}, "the PNG's header is damaged");
        if (type == "IHDR") read_header(body, png);
        if (type == "acTL") png.animated = true;
        if (type == "tRNS") png.plain_channels = 0;
        if (type == "IDAT") png.data.push_back(body);
        if (type == "iTXt" && body.starts_with(note_prefix))
            png.note = read_note(body.substr(note_prefix.size()), file);
        if (type == "IEND") break;
        rest.remove_prefix(length + 12);
    }
    if (png.data.empty()) fail_at({file}, "the PNG has no pixel data");
    return png;
}

Image decode_png(const PngFile& png) {
    if (png.plain_channels != 0) return decode_plain(png);
    auto image = decode_with_stb(png.bytes);
    if (!image) fail_at({png.file}, "the PNG's pixel data is damaged");
    return std::move(*image);
}

Image decode_image(std::string_view bytes) {
    refuse_lfs_pointer(bytes, {});
    if (is_png(bytes)) return decode_png(open_png(bytes, {}));
    // Radiance's pictures would be converted with the C library's powers.
    auto image = bytes.starts_with("#?")     ? std::nullopt
                 : bytes.starts_with("RIFF") ? decode_webp(bytes)
                                             : decode_with_stb(bytes);
    if (!image) fail("it is damaged, or is not a PNG, JPEG, WebP, BMP, TGA, GIF or PSD");
    return std::move(*image);
}

std::optional<Image> try_decode_image(std::string_view bytes) {
    try {
        if (is_png(bytes)) return decode_png(open_png(bytes, {}));
        return bytes.starts_with("\xFF\xD8\xFF") ? decode_with_stb(bytes) : std::nullopt;
    } catch (const Error&) {
        return {};
    }
}

void require_comparable(const PngFile& png) {
    if (png.bit_depth > 8) fail_at({png.file}, "16-bit PNGs can't be compared exactly; convert them to 8 bits");
    if (png.animated)
        fail_at({png.file},
                "an animated PNG can't be compared, since only its first frame is read; save each frame as a PNG");
}

}  // namespace animstep
