// The short form of a track, which goldens use: ["position", "hips", "0 .5 1 0", "1 .52 = .01", "32"].
#pragma once

#include <animstep/formats/sequence_file/reader.hpp>
#include <animstep/io/json.hpp>

namespace animstep {

/// Whether the track is nothing but linear keys for an entity.
[[nodiscard]] bool fits_in_rows(const Track& track);

/// A row is a frame's number, or seconds such as `0.51s`, and then the lanes. `=` repeats the lane of the row before,
/// and so does leaving it off the end. In the first row it is the entity's own.
[[nodiscard]] Json rows_json(const Sequence& sequence, const Track& track);

[[nodiscard]] Track read_rows(const Node& node, Rate rate, const EntityIndex& entities);

/// A list with a line for each item, and no spaces but those in strings.
[[nodiscard]] Json tight_list(std::span<const Json> items);

}  // namespace animstep
