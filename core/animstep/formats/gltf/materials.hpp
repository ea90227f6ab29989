// A glTF's materials, as far as pictures show them.
#pragma once

#include <animstep/formats/gltf/file.hpp>
#include <animstep/sequence/look.hpp>

namespace animstep {

struct GltfMaterial {
    Material material;
    std::size_t uv_set = 0;
};

/// Reads each material and image once.
class GltfMaterials {
public:
    GltfMaterials(GltfFile& file, Diagnostics& warnings) : file_(&file), warnings_(&warnings) {}

    [[nodiscard]] GltfMaterial of_primitive(const Node& primitive);

private:
    [[nodiscard]] GltfMaterial read(std::size_t index);
    void read_texture(const Node& reference, const std::string& pointer, GltfMaterial& read);
    [[nodiscard]] std::shared_ptr<const Texture> image(std::size_t index);

    GltfFile* file_;
    Diagnostics* warnings_;
    std::map<std::size_t, GltfMaterial> materials_;
    std::map<std::size_t, std::shared_ptr<const Texture>> images_;
};

}  // namespace animstep
