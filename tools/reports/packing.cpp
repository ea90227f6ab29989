#include "reports/packing.hpp"

#include <fmt/format.h>
#include <libdeflate.h>
#include <xxhash.h>

#include <animstep/io/encoding.hpp>
#include <mutex>

namespace animstep::cli {

Json Packer::add_bytes(std::string_view bytes) {
    std::size_t& start = starts_.try_emplace(XXH3_64bits(bytes.data(), bytes.size()), words_.size()).first->second;
    if (std::string_view(words_).substr(start, bytes.size()) != bytes) {
        start = words_.size();
        words_ += bytes;
    }
    return Json::array().push(start / 4).push(bytes.size() / 4);
}

std::string Packer::packed(const Json& json) const {
    // Every word's first byte, then every second and so on: the high bytes of neighbouring floats mostly repeat.
    std::string plain = json.one_line() + '\0';
    for (std::size_t byte = 0; byte < 4; ++byte) {
        for (std::size_t at = byte; at < words_.size(); at += 4) plain += words_[at];
    }
    const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
        libdeflate_alloc_compressor(6), libdeflate_free_compressor);
    if (!compressor) throw std::bad_alloc();
    std::string small(libdeflate_zlib_compress_bound(compressor.get(), plain.size()), '\0');
    small.resize(libdeflate_zlib_compress(compressor.get(), plain.data(), plain.size(), small.data(), small.size()));
    return encode_base64(small);
}

std::shared_ptr<const PagePart> Packer::shared(const Json& json, std::string_view kind) const {
    static std::mutex mutex;
    static std::map<std::uint64_t, std::weak_ptr<const PagePart>> known;
    const std::string text = json.one_line();
    const std::uint64_t hash =
        XXH3_64bits_withSeed(words_.data(), words_.size(), XXH3_64bits(text.data(), text.size()));
    const std::scoped_lock lock(mutex);
    std::shared_ptr<const PagePart> part = known[hash].lock();
    if (!part)
        known[hash] = part = std::make_shared<PagePart>(PagePart{fmt::format("{}{:016x}", kind, hash), packed(json)});
    return part;
}

}  // namespace animstep::cli
