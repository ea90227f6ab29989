// Hashes of content, for the cache and for shards.
#pragma once

#include <animstep/io/files.hpp>

namespace animstep::cli {

/// 128 bits of XXH3, in hexadecimal.
[[nodiscard]] std::string hash_of(std::string_view bytes);

/// Of the content, or "none" for a file that can't be read.
[[nodiscard]] std::string hash_of_file(const Path& path);

}  // namespace animstep::cli
