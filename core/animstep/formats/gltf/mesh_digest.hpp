// Hashes a mesh that can't be read, with all that it refers to.
#pragma once

#include <animstep/formats/gltf/file.hpp>

namespace animstep {

/// An index counts as the thing that it names, so a change elsewhere in the file leaves a digest alone.
class MeshDigester {
public:
    explicit MeshDigester(GltfFile& file) : file_(&file) {}

    /// Of its mesh, skin and instances.
    [[nodiscard]] std::string of_node(const Node& node);

private:
    std::uint64_t of_value(const Node& value, const std::string& indexes, const std::string& within);
    std::uint64_t of_item(const Node& reference, const std::string& list);

    GltfFile* file_;
    std::map<std::pair<std::string, std::string>, std::uint64_t> known_;
};

}  // namespace animstep
