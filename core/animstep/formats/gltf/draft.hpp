// A glTF that is being written, and the parts that pass through from another.
#pragma once

#include <animstep/formats/gltf/file.hpp>
#include <animstep/io/json.hpp>
#include <nlohmann/json_fwd.hpp>
#include <set>

namespace animstep {

using GltfJson = nlohmann::ordered_json;

/// A glTF file being put together: an earlier file less its animation data, or else an empty one.
/// Where it has an unknown extension, which may refer to them, accessors and buffer views that stay keep their indices.
class GltfDraft {
public:
    /// `compress` packs the earlier file's vertices and indices too.
    GltfDraft(GltfFile* origin, Diagnostics& warnings, bool compress = false);
    ~GltfDraft();

    [[nodiscard]] GltfJson& root() { return *root_; }

    /// The earlier file's animation of that index; an empty object if there is none.
    [[nodiscard]] const GltfJson& old_animation(std::size_t index) const;

    /// Returns the new accessor's index.
    std::size_t add_accessor(GltfJson accessor);

    /// The same, with a view of its own, for whole numbers from 0 to 255, which is how booleans are stored.
    std::size_t add_byte_accessor(std::span<const float> values, std::size_t components);

    /// Returns the new buffer view's index.
    std::size_t add_view(std::string_view bytes);

    /// The same for a view whose bytes come later. A compressed one has elements of `stride` bytes, already filtered.
    std::size_t add_empty_view();
    void fill_view(std::size_t index, std::string_view bytes);
    void fill_compressed_view(std::size_t index, std::string_view bytes, std::size_t stride, std::string_view filter);

    /// One self-contained file: GLB, or JSON with its buffer in a data URI.
    [[nodiscard]] std::string finish(bool binary);

private:
    void drop_animation_data(GltfFile& origin);
    void copy_view(GltfFile& origin, std::size_t index);
    bool copy_compressed(GltfFile& origin, std::size_t index, const std::vector<std::size_t>& accessors);
    void point_at_packed(std::size_t index, std::string_view packed, GltfJson extension);
    void copy_used_ranges(GltfFile& origin, std::size_t index, const std::vector<std::size_t>& accessors);
    void embed_images(GltfFile& origin, Diagnostics& warnings);
    void embed_other_files(GltfFile& origin, const Node& source, GltfJson& copy, Diagnostics& warnings);
    std::size_t append(std::string_view bytes);

    std::size_t place(const char* list, std::set<std::size_t>& free_slots, GltfJson item);

    void declare_buffers(bool binary);

    std::unique_ptr<GltfJson> root_;
    std::unique_ptr<GltfJson> old_animations_;
    bool compress_;
    std::string bytes_;
    std::size_t fallback_bytes_ = 0;  // of the empty buffer that compressed views decode into
    std::string_view compression_;    // the meshopt extension that views use
    std::set<std::size_t> free_accessors_;
    std::set<std::size_t> free_views_;
};

/// Through our own printer, so that 0.1f stays "0.1".
[[nodiscard]] GltfJson as_gltf_json(const Json& json);

}  // namespace animstep
