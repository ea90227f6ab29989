// Draws a clip's frames side by side, or over each other.
#pragma once

#include <animstep/render/sheet.hpp>
#include <animstep/render/strip_frames.hpp>

namespace animstep {

enum class Layout : std::uint8_t { grid, row, onion, trails };

[[nodiscard]] Layout parse_layout(std::string_view name);
[[nodiscard]] Parts parse_parts(std::string_view name);

struct StripOptions {
    Layout layout = Layout::grid;
    FramingRequest request;
    std::optional<Framing> pinned;
    std::optional<int> columns;
    std::optional<std::pair<int, int>> size;  ///< of one frame, in pixels
    std::vector<std::string> traced;  ///< patterns for the entities that leave trails; default: the tips that move most
};

/// A row for each run, all in one framing.
[[nodiscard]] DrawnSheet draw_strip(const Sequence& sequence, std::span<const StripRun> runs,
                                    const StripOptions& options);

}  // namespace animstep
