// Inflates a gzip file a piece at a time, which libdeflate can't.
#pragma once

#include <animstep/io/files.hpp>

struct z_stream_s;

namespace animstep {

[[nodiscard]] inline bool is_gzip(std::string_view bytes) { return bytes.starts_with("\x1F\x8B"); }

class GzipReader {
public:
    /// `head` has been read from the file already. The file outlives this.
    GzipReader(std::FILE* file, std::string name, std::string head);
    GzipReader(const GzipReader&) = delete;
    GzipReader& operator=(const GzipReader&) = delete;
    ~GzipReader();

    /// Appends up to `count` bytes, and returns how many there were. Throws Error if the file is damaged or cut off.
    std::size_t read(std::size_t count, std::string& bytes);

private:
    std::FILE* file_;
    std::string name_;
    std::string packed_;
    std::size_t used_ = 0;
    bool ended_ = false;
    std::unique_ptr<z_stream_s> stream_;
};

}  // namespace animstep
