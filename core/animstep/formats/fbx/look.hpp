// How an FBX's meshes look: their normals, UVs, vertex colours, materials and textures.
#pragma once

#include <animstep/formats/asset.hpp>
#include <animstep/formats/fbx/scene.hpp>
#include <animstep/sequence/look.hpp>

namespace animstep::fbx {

class MaterialReader {
public:
    MaterialReader(const Scene& scene, const LoadOptions& options);

    /// `uv_set` gets the name of the UVs that its colour texture asks for, if it is still empty.
    [[nodiscard]] Material read(const Object& object, std::string_view& uv_set);

private:
    [[nodiscard]] std::shared_ptr<const Texture> open(const Object* texture);

    const Scene* scene_;
    const LoadOptions* options_;
    std::map<std::string_view, const Record*> embedded_;  // by file name, since only one of its users has a picture
    std::map<std::string, std::shared_ptr<const Texture>> opened_;
};

/// Gives each mesh its look. No verdict rests on that, so what is wrong with it is only a warning.
void add_looks(const Scene& scene, const LoadOptions& options, Geometry& geometry, Diagnostics& warnings);

}  // namespace animstep::fbx
