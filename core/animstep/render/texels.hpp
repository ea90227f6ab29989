// Looks up a texture's colour at a point.
#pragma once

#include <algorithm>
#include <animstep/render/image.hpp>
#include <animstep/sequence/look.hpp>

namespace animstep {

/// A rectangle of an image, and how it is filtered.
struct TexelWindow {
    const Image* image = nullptr;
    Rect area;
    std::array<Wrap, 2> wrap{Wrap::clamp, Wrap::clamp};
    bool is_sharp = true;

    /// In texels from the rectangle's corner. Red, green and blue come multiplied by the opacity, unless `is_opaque`.
    [[nodiscard]] glm::vec4 at(double x, double y, bool is_opaque = false) const {
        if (!(std::abs(x) < 1e9 && std::abs(y) < 1e9)) x = y = 0;
        if (is_sharp) return texel(below(x), below(y), is_opaque);
        const int column = below(x - 0.5);
        const int row = below(y - 0.5);
        const auto across = static_cast<float>(x - 0.5 - column);
        const auto down = static_cast<float>(y - 0.5 - row);
        const auto along = [&](int line) {
            return texel(column, line, is_opaque) * (1 - across) + texel(column + 1, line, is_opaque) * across;
        };
        return along(row) * (1 - down) + along(row + 1) * down;
    }

private:
    static int below(double value) {
        const auto whole = static_cast<int>(value);
        return value < whole ? whole - 1 : whole;
    }

    static int wrapped(int index, int size, Wrap mode) {
        if (index >= 0 && index < size) return index;
        if (mode == Wrap::clamp) return std::clamp(index, 0, size - 1);
        const int period = mode == Wrap::mirror ? 2 * size : size;
        const int place = (index % period + period) % period;
        return place < size ? place : period - 1 - place;
    }

    [[nodiscard]] glm::vec4 texel(int column, int row, bool is_opaque) const {
        const std::uint8_t* pixel =
            image->pixel(area.x + wrapped(column, area.width, wrap[0]), area.y + wrapped(row, area.height, wrap[1]));
        const float opacity = is_opaque || image->channels() == 3 ? 1 : static_cast<float>(pixel[3]) / 255;
        return glm::vec4(pixel[0], pixel[1], pixel[2], 255) * (opacity / 255);
    }
};

}  // namespace animstep
