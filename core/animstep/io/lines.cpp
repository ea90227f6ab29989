#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/io/encoding.hpp>
#include <animstep/io/lines.hpp>
#include <animstep/system/files.hpp>
#include <tuple>

namespace animstep {

Lines::Lines(const Path& path, std::size_t limit) : name_(path_text(path)), file_(open_for_reading(path, limit)) {
    refill();
    const bool bare_returns = contains(buffer_, "\r") && !contains(buffer_, "\n");
    if (has_utf16_mark(buffer_) || buffer_.find('\0') < 2 || bare_returns) {
        std::ignore = rest();
        buffer_ = decode_text(std::move(buffer_), name_);
    }
    refuse_lfs_pointer(buffer_, name_);
    if (buffer_.starts_with("\xEF\xBB\xBF")) at_ = 3;
}

Lines::Lines(std::string bytes, std::string file)
    : name_(std::move(file)), buffer_(decode_text(std::move(bytes), name_)) {}

bool Lines::refill() {
    constexpr std::size_t chunk = 128 << 10;
    buffer_.erase(0, at_);
    at_ = 0;
    const std::size_t kept = buffer_.size();
    if (file_ && read_more(file_.get(), name_, chunk, buffer_) > 0) {
        if (kept <= limits::line_bytes) refuse_conflict(buffer_, name_, number_ + 1);
        return true;
    }
    file_.reset();
    return false;
}

std::optional<std::string_view> Lines::next() {
    std::size_t length = 0;
    while ((length = peek().find('\n')) == std::string_view::npos) {
        if (peek().size() > limits::line_bytes) {
            fail_at({name_, number_ + 1}, "the line is longer than the limit of {} bytes; is this a text file?",
                    limits::line_bytes);
        }
        if (refill()) continue;
        if (peek().empty()) return {};
        length = peek().size();
        unterminated_ = true;
        break;
    }
    std::string_view line = peek().substr(0, length);
    at_ += length + (unterminated_ ? 0 : 1);
    ++number_;
    if (line.ends_with('\r')) line.remove_suffix(1);
    return line;
}

std::string_view Lines::rest() {
    while (refill()) {
        if (buffer_.size() > limits::file_bytes) {
            fail_at({name_},
                    "a file in this form is read whole, and this one is over the limit of {} MiB; save it as UTF-8 CSV",
                    limits::file_bytes >> 20);
        }
    }
    return peek();
}

}  // namespace animstep
