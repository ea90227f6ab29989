#include <algorithm>
#include <animstep/base/parallel.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/render/image_diff.hpp>
#include <animstep/render/palette.hpp>
#include <cstring>

namespace animstep {
namespace {

using Rgba = std::array<int, 4>;

Rgba read_pixel(const Image& image, int x, int y) {
    const std::uint8_t* p = image.pixel(x, y);
    const int alpha = image.channels() == 4 ? p[3] : 255;
    return alpha == 0 ? Rgba{} : Rgba{p[0], p[1], p[2], alpha};
}

int change_at(const Image& a, const Image& b, int x, int y) {
    const Rgba p = read_pixel(a, x, y);
    const Rgba q = read_pixel(b, x, y);
    return std::max({std::abs(p[0] - q[0]), std::abs(p[1] - q[1]), std::abs(p[2] - q[2]), std::abs(p[3] - q[3])});
}

/// Calls `found(x, change)` for each pixel of the row's span that differs. Equal runs are skipped by memcmp.
template <class Found>
void scan_row(const Image& a, const Image& b, int y, int from, int to, int threshold, const Found& found) {
    constexpr int run = 64;
    for (int start = from; start < to; start += run) {
        const int end = std::min(start + run, to);
        const std::size_t bytes = static_cast<std::size_t>(end - start) * a.channels();
        if (a.channels() == b.channels() && std::memcmp(a.pixel(start, y), b.pixel(start, y), bytes) == 0) continue;
        for (int x = start; x < end; ++x) {
            if (const int change = change_at(a, b, x, y); change > threshold) found(x, change);
        }
    }
}

}  // namespace

int parse_threshold(std::string_view text) {
    const double value = parse_tolerance(text);
    return static_cast<int>(value < 1 ? value * 255 : static_cast<double>(parse_integer(text, 0, 255)));
}

ImageDiff compare_images(const Image& a, const Image& b, int threshold, std::span<const PanelPlace> places) {
    const int width = std::min(a.width(), b.width());
    const int height = std::min(a.height(), b.height());
    const auto area = [](int w, int h) { return std::int64_t{w} * h; };
    ImageDiff diff{a.width() == b.width() && a.height() == b.height(),
                   area(a.width(), a.height()) + area(b.width(), b.height()) - 2 * area(width, height)};
    Rect corners{width, height, -1, -1};  // the first and the last pixel
    for (int y = 0; y < height; ++y) {
        scan_row(a, b, y, 0, width, threshold, [&](int x, int change) {
            ++diff.pixels;
            diff.largest = std::max(diff.largest, change);
            corners = {std::min(corners.x, x), std::min(corners.y, y), std::max(corners.width, x), y};
        });
    }
    if (corners.height < 0) return diff;
    diff.bounds = {corners.x, corners.y, corners.width - corners.x + 1, corners.height - corners.y + 1};
    for (std::size_t index = 0; diff.same_size && index < places.size(); ++index) {
        const Rect& place = places[index].area;
        bool differs = false;
        for (int y = place.y; y < std::min(place.y + place.height, height) && !differs; ++y) {
            scan_row(a, b, y, place.x, std::min(place.x + place.width, width), threshold,
                     [&](int, int) { differs = true; });
        }
        if (differs) diff.frames.push_back(index);
    }
    return diff;
}

Image highlight_differences(const Image& a, const Image& b, int threshold) {
    Image image(std::max(a.width(), b.width()), std::max(a.height(), b.height()));
    const std::array mark{to_byte(palette::vermilion.r), to_byte(palette::vermilion.g), to_byte(palette::vermilion.b)};
    parallel_for(image.height(), [&](std::size_t row) {
        const auto y = static_cast<int>(row);
        const int shared = y < std::min(a.height(), b.height()) ? std::min(a.width(), b.width()) : 0;
        for (int x = 0; x < shared; ++x) {
            const Rgba p = read_pixel(a, x, y);
            const int darkness = (255 - (p[0] + 2 * p[1] + p[2]) / 4) * p[3] / 255;
            std::fill_n(image.pixel(x, y), 3, static_cast<std::uint8_t>(255 - darkness / 4));
        }
        for (int x = shared; x < image.width(); ++x) std::ranges::copy(mark, image.pixel(x, y));
        scan_row(a, b, y, 0, shared, threshold, [&](int x, int) { std::ranges::copy(mark, image.pixel(x, y)); });
    });
    return image;
}

}  // namespace animstep
