#include <libdeflate.h>
#include <zstd.h>

#include <animstep/base/text.hpp>
#include <animstep/formats/godot/foreign_model.hpp>
#include <animstep/io/gzip.hpp>
#include <cstring>
#include <optional>

namespace animstep::godot {
namespace {

/// As Blender packed files before 3.0. Nothing if it is damaged, or past the limit.
std::optional<std::string> unpack_gzip(std::string_view packed) {
    std::uint32_t size = 0;
    if (packed.size() >= sizeof size) std::memcpy(&size, &packed[packed.size() - sizeof size], sizeof size);
    if (size > limits::file_bytes) return {};
    const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    std::string plain(size, '\0');
    if (libdeflate_gzip_decompress(inflater.get(), packed.data(), packed.size(), plain.data(), size, nullptr) !=
        LIBDEFLATE_SUCCESS)
        return {};
    return plain;
}

std::optional<std::string> unpack_zstd(std::string_view packed) {
    std::string plain;
    while (!packed.empty()) {
        const std::size_t frame = ZSTD_findFrameCompressedSize(packed.data(), packed.size());
        const std::uint64_t size = ZSTD_getFrameContentSize(packed.data(), packed.size());
        if (ZSTD_isError(frame) != 0 || size > limits::file_bytes - plain.size()) return {};
        plain.resize(plain.size() + size);
        if (ZSTD_decompress(plain.data() + plain.size() - size, size, packed.data(), frame) != size) return {};
        packed.remove_prefix(frame);
    }
    return plain;
}

/// A .blend is a row of blocks, each with a code and a length, and an action's code is AC. The file starts with
/// "BLENDER-v300", where `_` in place of `-` means short pointers; or from Blender 5 with "BLENDER17-01v0500".
bool has_action(std::string_view blend) {
    const bool is_wide = blend.starts_with("BLENDER17");
    const std::size_t heading = is_wide ? 32 : blend.starts_with("BLENDER_") ? 20 : 24;
    for (std::size_t at = is_wide ? 17 : 12; at + heading <= blend.size();) {
        if (blend.substr(at, 4) == std::string_view("AC\0\0", 4)) return true;
        std::uint32_t length = 0;
        std::memcpy(&length, &blend[at + (is_wide ? 16 : 4)], sizeof length);
        at += heading + length;
    }
    return false;
}

}  // namespace

bool may_have_clips(std::string_view bytes) {
    if (is_gzip(bytes) || bytes.starts_with("\x28\xB5\x2F\xFD")) {
        const std::optional<std::string> blend = is_gzip(bytes) ? unpack_gzip(bytes) : unpack_zstd(bytes);
        return !blend || has_action(*blend);
    }
    return bytes.starts_with("BLENDER") ? has_action(bytes) : contains(bytes, "<channel ");
}

}  // namespace animstep::godot
