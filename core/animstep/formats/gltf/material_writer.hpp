// Writes materials and their textures into a glTF.
#pragma once

#include <animstep/formats/gltf/draft.hpp>
#include <animstep/sequence/look.hpp>

namespace animstep {

class MaterialWriter {
public:
    MaterialWriter(GltfDraft& draft, std::string file, Diagnostics& warnings)
        : draft_(&draft), file_(std::move(file)), warnings_(&warnings) {}

    /// Returns its index. A texture that can't be read is left out, with a warning; so are all, for a mesh with no UVs.
    std::size_t add(const Material& material, bool has_uvs);

private:
    std::optional<std::size_t> add_image(const Texture& texture);
    bool put_texture(const Material& material, const std::shared_ptr<const Texture>& texture, const char* key,
                     GltfJson& owner);

    /// The index of an equal item of that list, which is added if there is none.
    std::size_t index_in(const char* list, GltfJson item);

    GltfDraft* draft_;
    std::string file_;
    Diagnostics* warnings_;
    std::map<const Texture*, std::optional<std::size_t>> images_;
    std::map<std::string, std::size_t> known_;
};

}  // namespace animstep
