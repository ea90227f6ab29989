// Writes a sequence as JSON, one key a line.
#pragma once

#include <animstep/formats/asset.hpp>
#include <animstep/io/json.hpp>
#include <animstep/sequence/sequence.hpp>

namespace animstep {

inline constexpr int golden_version = 3;

/// A sequence file that reads back as the same sequence, one key a line.
/// A golden names its case, which is how `test --prune` knows it from other files.
[[nodiscard]] std::string write_sequence_json(const Sequence& sequence, const GoldenMark& golden = {});

/// What overlay_sequence needs to turn `base` into `sequence`: every setting, track and rule, and whatever differs in
/// the entities. `base` has the first of the sequence's entities, or none.
[[nodiscard]] Json overlay_json(const Sequence& sequence, std::span<const Entity> base, Json root = Json::object());

}  // namespace animstep
