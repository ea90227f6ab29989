#include <libdeflate.h>

#include <animstep/base/fail.hpp>
#include <animstep/formats/png/png.hpp>
#include <animstep/io/json.hpp>
#include <cstdlib>

namespace {

/// stb frees the result.
unsigned char* compress_with_libdeflate(const unsigned char* data, int size, int* compressed_size, int /*quality*/) {
    constexpr int level = 3;
    const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
        libdeflate_alloc_compressor(level), libdeflate_free_compressor);
    const std::size_t room = libdeflate_zlib_compress_bound(compressor.get(), size);
    auto* out = static_cast<unsigned char*>(compressor ? std::malloc(room) : nullptr);
    if (out != nullptr)
        *compressed_size = static_cast<int>(libdeflate_zlib_compress(compressor.get(), data, size, out, room));
    return out;
}

}  // namespace

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#define STBIW_ZLIB_COMPRESS compress_with_libdeflate
#define STBIW_CRC32(buffer, size) libdeflate_crc32(0, buffer, size)
#include <stb_image_write.h>

namespace animstep {
namespace {

void append_big_endian(std::string& bytes, std::size_t value) {
    for (int shift = 24; shift >= 0; shift -= 8) bytes += static_cast<char>(value >> shift);
}

/// iTXt, because a golden's name may be in any script.
std::string note_chunk(const PngNote& note) {
    Json json = Json::object();
    if (!note.golden_of.empty()) json.set("golden_of", note.golden_of);
    if (note.framing) json.set("framing", to_string(*note.framing));
    json.set("frames", Json::array(note.places, [](const PanelPlace& place) {
                 return Json::array()
                     .push(place.area.x)
                     .push(place.area.y)
                     .push(place.area.width)
                     .push(place.area.height)
                     .push(place.time);
             }));
    const std::string body = std::string("iTXtanimstep\0\0\0\0\0", 17) + json.one_line();
    std::string chunk;
    append_big_endian(chunk, body.size() - 4);
    chunk += body;
    append_big_endian(chunk, libdeflate_crc32(0, body.data(), body.size()));
    return chunk;
}

}  // namespace

std::string encode_png(const Image& image, const PngNote& note) {
    // Flat colours compress best, and far faster, with no filter. Set once, since threads share the setting.
    [[maybe_unused]] static const int filter = stbi_write_force_png_filter = 0;
    int size = 0;
    const std::unique_ptr<unsigned char, void (*)(void*)> encoded(
        stbi_write_png_to_mem(image.pixel(0, 0), static_cast<int>(image.row_bytes()), image.width(), image.height(),
                              image.channels(), &size),
        std::free);
    if (!encoded) throw std::bad_alloc();
    std::string bytes(reinterpret_cast<const char*>(encoded.get()), size);
    constexpr std::size_t end_of_header = 33;
    if (note.framing) bytes.insert(end_of_header, note_chunk(note));
    return bytes;
}

std::string encode_png(const DrawnSheet& sheet, const std::string& golden_of) {
    return encode_png(sheet.image, {sheet.places, sheet.framing, golden_of});
}

}  // namespace animstep
