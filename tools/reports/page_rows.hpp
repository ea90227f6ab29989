// A clip's tracks, for the review page's timeline. The typedefs in tools/viewer/tracks.js describe them.
#pragma once

#include <animstep/render/track_rows.hpp>

#include "reports/packing.hpp"

namespace animstep::cli {

/// All that changed, and the first few dozen of the rest.
[[nodiscard]] Json rows_json(std::span<const TrackRow> rows, Packer& packer);

}  // namespace animstep::cli
