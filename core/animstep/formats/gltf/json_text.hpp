// Between a glTF's text and JSON that can be edited. Most of the text is animation, which never becomes a tree.
#pragma once

#include <animstep/formats/gltf/file.hpp>
#include <animstep/io/json.hpp>
#include <nlohmann/json_fwd.hpp>

namespace animstep {

using GltfJson = nlohmann::ordered_json;

/// Copies parts of a file's JSON, whose Nodes don't tell a number from a text.
class JsonCopier {
public:
    explicit JsonCopier(std::string_view json);
    [[nodiscard]] GltfJson copy(const Node& node) const;

private:
    std::string_view json_;
    std::vector<std::size_t> line_starts_;
};

/// A value that is printed as it is. It may be a member of the root, or an item of one.
[[nodiscard]] GltfJson verbatim_json(std::string_view text);

/// With no spaces.
[[nodiscard]] std::string print_gltf_json(const GltfJson& root);

/// Through our own printer, so that 0.1f stays "0.1".
[[nodiscard]] GltfJson as_gltf_json(const Json& json);

}  // namespace animstep
