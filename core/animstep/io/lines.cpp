#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/io/encoding.hpp>
#include <animstep/io/lines.hpp>
#include <animstep/system/files.hpp>
#include <tuple>
#include <utility>

namespace animstep {

Lines::Lines(OpenFile file, std::string name, std::size_t limit)
    : name_(std::move(name)), file_(std::move(file)), limit_(limit) {
    refill();
    if (is_gzip(buffer_)) {
        gzip_ = std::make_unique<GzipReader>(file_.get(), name_, std::exchange(buffer_, {}));
        refill();
    }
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
    if (file_ && (gzip_ ? gzip_->read(chunk, buffer_) : read_more(file_.get(), name_, chunk, buffer_)) > 0) {
        if ((bytes_read_ += buffer_.size() - kept) > limit_)
            fail_at({name_}, "it holds more than the limit of {} MiB; split it", limit_ >> 20);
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

std::string_view Lines::take() {
    if (peek().empty()) refill();
    return std::string_view(buffer_).substr(std::exchange(at_, buffer_.size()));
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
