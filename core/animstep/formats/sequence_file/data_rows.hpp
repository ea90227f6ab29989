// A clip's settings and data in a sequence file.
#pragma once

#include <animstep/formats/sequence_file/reader.hpp>
#include <animstep/io/json.hpp>
#include <animstep/sequence/sequence.hpp>

namespace animstep {

/// Sets `settings` and `data`. A part of the data is a list of rows, each with an entity, the start that some paths
/// share, and a map of their last steps: ["", "spring 0/", {"stiffness": "1", "center": ["hips"]}].
void add_data_json(const Sequence& sequence, Json& root);

/// Lays them over those that the sequence has.
void read_data(const Node& root, const EntityIndex& entities, Sequence& sequence);

/// Bakes and goldens of 0.2.0 hold settings and unread tracks as text tracks. This makes them what they are.
void lift_text_tracks(Sequence& sequence);

void add_references_json(const References& references, Json& root);
[[nodiscard]] References read_references(const Node& root);

}  // namespace animstep
