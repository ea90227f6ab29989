// Picks a GIF's colours by cutting the colour cube where the error is greatest. All of it is whole numbers.
#include <algorithm>
#include <animstep/formats/gif/gif.hpp>
#include <unordered_map>

namespace animstep {
namespace {

constexpr std::size_t most_gif_colors = 255;  // one is left to mark what a frame doesn't change
constexpr std::size_t most_kept_exactly = 96;

struct Swatch {
    std::uint32_t color = 0;
    std::int64_t pixels = 0;
};

/// Commonest first.
std::vector<Swatch> swatches_in(std::span<const Image> frames) {
    std::unordered_map<std::uint32_t, std::int64_t> counts;
    for (const Image& frame : frames) {
        const std::span<const std::uint8_t> bytes = frame.bytes();
        for (std::size_t at = 0, end = 0; at < bytes.size(); at = end) {
            const std::uint32_t color = packed_rgb(&bytes[at]);
            while (end < bytes.size() && packed_rgb(&bytes[end]) == color) end += 3;
            counts[color] += static_cast<std::int64_t>(end - at) / 3;
        }
    }
    std::vector<Swatch> swatches;
    swatches.reserve(counts.size());
    for (const auto& [color, pixels] : counts) swatches.push_back({color, pixels});
    std::ranges::sort(swatches, {}, [](const Swatch& each) { return std::pair(-each.pixels, each.color); });
    return swatches;
}

/// Colours that one stands for.
struct ColorBox {
    std::span<Swatch> swatches;
    glm::ivec3 mean{0};
    int axis = 0;  // along which they are furthest from it
    std::int64_t error = 0;

    explicit ColorBox(std::span<Swatch> all) : swatches(all) {
        std::array<std::int64_t, 3> sums{};
        std::array<std::int64_t, 3> errors{};
        std::int64_t pixels = 0;
        for (const Swatch& each : swatches) {
            pixels += each.pixels;
            for (int i = 0; i < 3; ++i) sums[i] += each.pixels * unpacked_rgb(each.color)[i];
        }
        for (int i = 0; i < 3; ++i) mean[i] = static_cast<int>(sums[i] / pixels);
        for (const Swatch& each : swatches) {
            const glm::ivec3 offset = unpacked_rgb(each.color) - mean;
            for (int i = 0; i < 3; ++i) errors[i] += each.pixels * offset[i] * offset[i];
        }
        axis = static_cast<int>(std::ranges::max_element(errors) - errors.begin());
        error = errors[axis];
    }
};

}  // namespace

std::vector<std::uint32_t> palette_for(std::span<const Image> frames) {
    std::vector<Swatch> swatches = swatches_in(frames);
    const std::size_t exact = swatches.size() <= most_gif_colors ? swatches.size() : most_kept_exactly;
    std::vector<std::uint32_t> palette;
    palette.reserve(most_gif_colors);
    for (const Swatch& each : std::span(swatches).first(exact)) palette.push_back(each.color);
    if (exact == swatches.size()) return palette;

    std::vector<ColorBox> boxes{ColorBox(std::span(swatches).subspan(exact))};
    while (exact + boxes.size() < most_gif_colors) {
        ColorBox& worst = *std::ranges::max_element(boxes, {}, &ColorBox::error);
        if (worst.error == 0) break;
        // The mean is rounded down, so neither part is empty.
        const auto above = std::partition(worst.swatches.begin(), worst.swatches.end(), [&](const Swatch& each) {
            return unpacked_rgb(each.color)[worst.axis] <= worst.mean[worst.axis];
        });
        const std::span<Swatch> upper(above, worst.swatches.end());
        worst = ColorBox(worst.swatches.first(worst.swatches.size() - upper.size()));
        boxes.emplace_back(upper);
    }
    for (const ColorBox& box : boxes) palette.push_back(box.mean.x << 16 | box.mean.y << 8 | box.mean.z);
    return palette;
}

}  // namespace animstep
