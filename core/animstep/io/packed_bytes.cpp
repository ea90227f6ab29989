#include <libdeflate.h>

#include <animstep/base/fail.hpp>
#include <animstep/io/encoding.hpp>
#include <memory>

namespace animstep {

std::string pack_bytes(std::string_view bytes) {
    constexpr int level = 4;
    const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> deflater(
        libdeflate_alloc_compressor(level), libdeflate_free_compressor);
    std::string packed(libdeflate_zlib_compress_bound(deflater.get(), bytes.size()), '\0');
    packed.resize(libdeflate_zlib_compress(deflater.get(), bytes.data(), bytes.size(), packed.data(), packed.size()));
    return encode_base64(packed);
}

std::string unpack_bytes(std::string_view text, std::size_t size) {
    constexpr std::size_t best_ratio = 1032;  // that deflate can reach
    const std::string packed = decode_base64(text);
    std::string bytes(size <= packed.size() * best_ratio ? size : 0, '\0');
    const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (bytes.size() != size || libdeflate_zlib_decompress(inflater.get(), packed.data(), packed.size(), bytes.data(),
                                                           size, nullptr) != LIBDEFLATE_SUCCESS)
        fail("the packed data is damaged or cut off");
    return bytes;
}

}  // namespace animstep
