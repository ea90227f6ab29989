// The closed world of glTF: which extensions and extras have no effect on motion, and all the rest as data.
#pragma once

#include <animstep/formats/gltf/file.hpp>
#include <animstep/sequence/sequence.hpp>

namespace animstep {

/// Throws Error for a file that requires an extension which may move nodes, or a later glTF. Returns a sentence for
/// each extension whose motion isn't played.
[[nodiscard]] std::vector<std::string> vet_extensions(const Node& root);

/// The parts that belong to the whole file.
[[nodiscard]] Data read_gltf_data(GltfFile& file, const Rig& nodes);

/// Adds the part that belongs to one animation, with the channels that are not read as tracks.
void add_animation_data(GltfFile& file, const Rig& nodes, const Node& animation, Data& data);

}  // namespace animstep
