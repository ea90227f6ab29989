// Compares two pictures pixel by pixel.
#pragma once

#include <animstep/render/sheet.hpp>

namespace animstep {

struct ImageDiff {
    bool same_size = true;
    std::int64_t pixels = 0;          ///< that differ; where sizes differ, those that only one image has count too
    int largest = 0;                  ///< the largest change in any channel, from 0 to 255
    Rect bounds;                      ///< around the pixels that differ
    std::vector<std::size_t> frames;  ///< which of the places hold any
};

/// Levels from 0 to 255, or a share of the range if it is below 1.
[[nodiscard]] int parse_threshold(std::string_view text);

/// A pixel differs if a channel changes by more than `threshold`. Fully transparent pixels are all alike.
[[nodiscard]] ImageDiff compare_images(const Image& a, const Image& b, int threshold,
                                       std::span<const PanelPlace> places);

/// `a`, faint, with the pixels that differ marked.
[[nodiscard]] Image highlight_differences(const Image& a, const Image& b, int threshold);

}  // namespace animstep
