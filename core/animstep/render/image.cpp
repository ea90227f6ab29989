#include <animstep/base/fail.hpp>
#include <animstep/base/limits.hpp>
#include <animstep/render/image.hpp>

namespace animstep {

void require_image_size(std::int64_t width, std::int64_t height) {
    if (width < 1 || height < 1 || width > limits::image_side || height > limits::image_side ||
        width * height > limits::image_pixels) {
        fail("a picture of {} x {} is outside the limits of {} a side and {} pixels; use fewer or smaller frames",
             width, height, limits::image_side, limits::image_pixels);
    }
}

Image::Image(std::int64_t width, std::int64_t height, int channels)
    : width_(static_cast<int>(width)), height_(static_cast<int>(height)), channels_(channels) {
    require_image_size(width, height);
    // A spare byte for each row lets a PNG, whose rows each start with a filter byte, be decoded in place.
    bytes_ = std::make_unique_for_overwrite<std::uint8_t[]>((row_bytes() + 1) * height_);
}

}  // namespace animstep
