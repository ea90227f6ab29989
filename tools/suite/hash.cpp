#include "suite/hash.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <animstep/system/files.hpp>
#include <array>

namespace animstep::cli {
namespace {

std::string to_hex(XXH128_hash_t hash) { return fmt::format("{:016x}{:016x}", hash.high64, hash.low64); }

}  // namespace

std::string hash_of(std::string_view bytes) { return to_hex(XXH3_128bits(bytes.data(), bytes.size())); }

std::string hash_of_file(const Path& path) {
    std::error_code ignored;
    const OpenFile file(is_regular_file(path, ignored) ? os::open_file(path, os::Access::read) : nullptr);
    if (!file) return "none";
    const std::unique_ptr<XXH3_state_t, XXH_errorcode (*)(XXH3_state_t*)> state(XXH3_createState(), XXH3_freeState);
    XXH3_128bits_reset(state.get());
    thread_local std::array<char, 1 << 16> buffer;
    while (const std::size_t count = std::fread(buffer.data(), 1, buffer.size(), file.get()))
        XXH3_128bits_update(state.get(), buffer.data(), count);
    return std::ferror(file.get()) != 0 ? "none" : to_hex(XXH3_128bits_digest(state.get()));
}

}  // namespace animstep::cli
