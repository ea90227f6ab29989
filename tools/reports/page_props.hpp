// The sprites and collision shapes that the review page draws. The typedefs in tools/viewer/props.js describe them.
#pragma once

#include <animstep/render/view.hpp>

#include "reports/packing.hpp"

namespace animstep::cli {

/// The start of the id of a part that holds a sprite's pixels.
inline constexpr std::string_view picture_part = "picture-";

/// The front view that holds the clips, which have been through `with_props`. Nothing unless they have sprites.
[[nodiscard]] std::optional<Framing> sprite_framing(std::span<const Sequence> clips, std::span<const Time> times);

/// What there is to draw at each time, or null if there is nothing. The pictures join the page's parts.
[[nodiscard]] Json props_json(const Sequence& clip, std::span<const Time> times, const std::optional<Framing>& framing,
                              Packer& packer, PageClip& page);

}  // namespace animstep::cli
