// Decodes a primitive that KHR_draco_mesh_compression packed.
#pragma once

#include <animstep/formats/gltf/file.hpp>

namespace animstep {

struct DracoMesh {
    std::map<std::string, std::vector<float>, std::less<>>
        attributes;  ///< by glTF's name, as an accessor would give them
    std::vector<std::uint32_t> indices;
};

/// `packing` is the primitive's extension. Throws Error for damaged data.
[[nodiscard]] DracoMesh decode_draco(GltfFile& file, const Node& primitive, const Node& packing);

}  // namespace animstep
