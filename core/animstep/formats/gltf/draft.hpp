// A glTF that is being written, and the parts that pass through from another.
#pragma once

#include <animstep/formats/gltf/json_text.hpp>
#include <set>

namespace animstep {

/// A glTF file being put together: an earlier file less its animation data, or else an empty one.
/// Where it has an unknown extension, which may refer to them, accessors and buffer views that stay keep their indices.
class GltfDraft {
public:
    /// `compress` packs the earlier file's vertices and indices too.
    GltfDraft(GltfFile* origin, Diagnostics& warnings, bool compress = false);
    ~GltfDraft();

    [[nodiscard]] GltfJson& root() { return *root_; }

    /// A part of the earlier file's JSON.
    [[nodiscard]] GltfJson copy(const Node& node) const;

    /// Each returns the new accessor's index, which is the lowest that is free.
    std::size_t add_accessor(GltfJson accessor);
    std::size_t add_accessor_text(std::string_view json);

    /// Each returns the new buffer view's index. A packed one has `length` bytes, in elements of `stride`.
    std::size_t add_view(std::string_view bytes);
    std::size_t add_packed_view(std::string_view packed, std::size_t length, std::size_t stride,
                                std::string_view filter);

    /// Closes the gaps that the old animation left, after which no accessor or view may be added. Returns the new index
    /// of each of the earlier file's accessors that moved.
    std::map<std::size_t, std::size_t> close_gaps();

    /// One self-contained file: GLB, or JSON with its buffer in a data URI, and `spaced` for people to read.
    [[nodiscard]] std::string finish(bool binary, bool spaced = false, bool has_pointers = false);

private:
    void copy_root(GltfFile& origin);
    void drop_animation_data(GltfFile& origin);
    void copy_view(GltfFile& origin, std::size_t index);
    bool copy_compressed(GltfFile& origin, std::size_t index, const std::vector<std::size_t>& accessors);
    void point_at_packed(std::size_t index, std::string_view packed, GltfJson extension);
    void copy_used_ranges(GltfFile& origin, std::size_t index, const std::vector<std::size_t>& accessors);
    void embed_images(GltfFile& origin, Diagnostics& warnings);
    void embed_other_files(GltfFile& origin, const Node& source, GltfJson& copy, Diagnostics& warnings);
    std::size_t append(std::string_view bytes);

    std::size_t place(const char* list, std::set<std::size_t>& free_slots, GltfJson item);

    void declare_buffers(bool binary, bool has_pointers);

    std::unique_ptr<GltfJson> root_;
    JsonCopier copier_;
    bool compress_;
    std::string bytes_;
    std::size_t fallback_bytes_ = 0;  // of the empty buffer that compressed views decode into
    std::string_view compression_;    // the meshopt extension that views use
    std::set<std::size_t> free_accessors_;
    std::set<std::size_t> free_views_;
};

}  // namespace animstep
