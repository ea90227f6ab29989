// Decodes a primitive that KHR_draco_mesh_compression packed.
#pragma once

#include <animstep/formats/gltf/file.hpp>

namespace animstep {

struct DracoMesh {
    std::map<std::string, std::vector<float>, std::less<>>
        attributes;  ///< by glTF's name, as an accessor would give them
    std::vector<std::uint32_t> indices;
};

/// The primitive's extension, unless it has plain vertices as well.
[[nodiscard]] std::optional<Node> draco_packing(GltfFile& file, const Node& primitive);

/// Throws Error for damaged data.
[[nodiscard]] DracoMesh decode_draco(GltfFile& file, const Node& primitive, const Node& packing);

}  // namespace animstep
