#include <fmt/format.h>

#include <algorithm>
#include <animstep/base/digest.hpp>
#include <animstep/project/pixels.hpp>
#include <vector>

namespace animstep {

std::string hash_of_pixels(const Image& sheet, Rect region, const Rect& margin) {
    if (region.width == 0) region.width = sheet.width();
    if (region.height == 0) region.height = sheet.height();
    Digest digest;
    digest.add(std::array{region.width + margin.width, region.height + margin.height});
    std::vector<std::int32_t> row;
    for (int y = std::max(region.y, 0); y < std::min(region.y + region.height, sheet.height()); ++y) {
        row.assign(1, y - region.y + margin.y);
        for (int x = std::max(region.x, 0); x < std::min(region.x + region.width, sheet.width()); ++x) {
            const std::uint8_t* pixel = sheet.pixel(x, y);
            const int alpha = sheet.channels() == 4 ? pixel[3] : 255;
            if (alpha == 0) continue;
            row.push_back((x - region.x + margin.x) * 256 + alpha);
            row.push_back(pixel[0] * 65536 + pixel[1] * 256 + pixel[2]);
        }
        if (row.size() > 1) digest.add_all<std::int32_t>(row);
    }
    return fmt::format("pixels {:016x}", digest.value);
}

}  // namespace animstep
