// Pixels in memory.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

namespace animstep {

/// Bytes of RGB or RGBA, in rows from the top.
class Image {
public:
    Image() = default;

    /// The pixels start unset. Throws Error past the limit on image size.
    Image(std::int64_t width, std::int64_t height, int channels = 3);

    [[nodiscard]] int width() const { return width_; }
    [[nodiscard]] int height() const { return height_; }
    [[nodiscard]] int channels() const { return channels_; }
    [[nodiscard]] std::size_t row_bytes() const { return static_cast<std::size_t>(width_) * channels_; }

    [[nodiscard]] std::uint8_t* pixel(int x, int y) {
        return &bytes_[y * row_bytes() + static_cast<std::size_t>(x) * channels_];
    }
    [[nodiscard]] const std::uint8_t* pixel(int x, int y) const {
        return &bytes_[y * row_bytes() + static_cast<std::size_t>(x) * channels_];
    }
    [[nodiscard]] std::span<const std::uint8_t> bytes() const { return {bytes_.get(), row_bytes() * height_}; }

private:
    int width_ = 0;
    int height_ = 0;
    int channels_ = 3;
    std::unique_ptr<std::uint8_t[]> bytes_;
};

/// Throws Error unless an image of this size is within the limits.
void require_image_size(std::int64_t width, std::int64_t height);

struct Rect {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;
};

}  // namespace animstep
