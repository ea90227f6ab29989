// Streams the lines of a text file.
#pragma once

#include <animstep/base/error.hpp>
#include <animstep/io/gzip.hpp>
#include <optional>

namespace animstep {

/// The lines of a text file in any usual encoding, gzipped or not. UTF-8 streams through a small buffer, so size costs
/// no memory.
class Lines {
public:
    Lines(OpenFile file, std::string name, std::size_t limit);
    Lines(std::string bytes, std::string file);

    /// Without its line end, and good until the next call.
    [[nodiscard]] std::optional<std::string_view> next();

    /// Whether the last line given had no line end.
    [[nodiscard]] bool unterminated() const { return unterminated_; }
    [[nodiscard]] Location where() const { return {name_, number_}; }
    [[nodiscard]] const std::string& file() const { return name_; }

    /// The start of what is still to be read.
    [[nodiscard]] std::string_view peek() const { return std::string_view(buffer_).substr(at_); }

    /// Passes over whole lines that the caller took from `peek`.
    void skip(std::size_t bytes, std::uint32_t lines) {
        at_ += bytes;
        number_ += lines;
    }

    /// Takes the next bytes, whatever their lines; none at the end. They are good until the next call.
    [[nodiscard]] std::string_view take();

    /// All that is still to be read.
    [[nodiscard]] std::string_view rest();

private:
    bool refill();

    std::string name_;
    OpenFile file_;
    std::unique_ptr<GzipReader> gzip_;
    std::size_t limit_ = 0;
    std::size_t bytes_read_ = 0;
    std::string buffer_;
    std::size_t at_ = 0;
    std::uint32_t number_ = 0;
    bool unterminated_ = false;
};

}  // namespace animstep
