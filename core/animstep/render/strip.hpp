// Draws a clip's frames side by side, or over each other.
#pragma once

#include <animstep/render/sheet.hpp>
#include <animstep/render/strip_frames.hpp>

namespace animstep {

enum class Layout : std::uint8_t { grid, row, onion, trails, curves };

[[nodiscard]] Layout parse_layout(std::string_view name);
[[nodiscard]] Parts parse_parts(std::string_view name);

struct StripOptions {
    Layout layout = Layout::grid;
    FramingRequest request;
    std::optional<Framing> pinned;
    std::optional<int> columns;
    std::optional<std::pair<int, int>> size;  ///< of one frame, in pixels
    std::vector<std::string>
        traced;  ///< patterns for the entities with trails or curves; default: those that move most
};

/// With its words, its framing and the size of its panels, which are about `side` across unless the options say.
[[nodiscard]] Sheet blank_strip(const Sequence& sequence, std::span<const StripRun> runs, const StripOptions& options,
                                int side);

[[nodiscard]] Panel frame_panel(const StripFrame& frame, bool is_simulated);

/// A row for each run, all in one framing.
[[nodiscard]] DrawnSheet draw_strip(const Sequence& sequence, std::span<const StripRun> runs,
                                    const StripOptions& options);

}  // namespace animstep
