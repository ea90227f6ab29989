// A glTF's JSON and buffers, with every index checked.
#pragma once

#include <animstep/io/document.hpp>
#include <animstep/io/source.hpp>
#include <array>
#include <atomic>
#include <map>
#include <mutex>

namespace animstep {

inline constexpr std::int64_t largest_gltf_size = std::int64_t{1} << 32;
inline constexpr std::array<std::string_view, 2> meshopt_extensions{"EXT_meshopt_compression",
                                                                    "KHR_meshopt_compression"};

/// A .gltf or .glb file's JSON and the bytes behind it. Buffers are read when first asked for, and every index, offset
/// and length is checked. Threads may share one.
class GltfFile {
public:
    GltfFile(std::string bytes, const std::string& file, std::shared_ptr<Source> source, bool outside_files);
    GltfFile(const GltfFile&) = delete;
    GltfFile& operator=(const GltfFile&) = delete;

    [[nodiscard]] Node root() const { return document_.root(); }
    [[nodiscard]] std::string_view json() const { return json_; }

    /// Of the file itself, without those that it refers to.
    [[nodiscard]] std::string_view bytes() const { return bytes_; }

    /// A top-level array such as "nodes"; empty if it is missing.
    [[nodiscard]] const std::vector<Node>& list(std::string_view name) const;

    /// The value of `reference`, which must be an index into that array.
    [[nodiscard]] std::size_t index(const Node& reference, std::string_view name) const;
    [[nodiscard]] Node item(const Node& reference, std::string_view name) const {
        return list(name)[index(reference, name)];
    }

    /// The bytes that a buffer view or its meshopt extension points at, as stored.
    [[nodiscard]] std::string_view stored_bytes(const Node& range);

    /// A buffer view's bytes, decompressed.
    [[nodiscard]] std::string_view view_bytes(const Node& reference);

    /// What a URI names: embedded data, or a file in this one's folder.
    [[nodiscard]] std::string fetch(const Node& uri);

    /// Counts decoded numbers against the limit, before memory is set aside for them.
    void spend(const Node& where, std::size_t numbers);

private:
    [[nodiscard]] std::string_view split_container(const std::string& file);
    [[nodiscard]] std::string_view buffer_bytes(const Node& reference);

    std::string bytes_;
    std::optional<std::string_view> binary_chunk_;
    std::string_view json_;
    Document document_;
    std::shared_ptr<Source> source_;
    bool outside_files_;
    std::map<std::string_view, std::vector<Node>> lists_;
    std::recursive_mutex mutex_;  // for the next two
    std::map<std::size_t, std::string> buffers_;
    std::map<std::size_t, std::string> decompressed_;
    std::atomic<std::size_t> numbers_ = 0;
};

/// The object's extension of that name.
[[nodiscard]] std::optional<Node> extension(const Node& object, std::string_view name);
[[nodiscard]] std::optional<Node> meshopt_extension(const Node& view);

/// A count, length or offset; 0 if it is missing.
[[nodiscard]] std::size_t size_field(const Node& object, std::string_view key);

}  // namespace animstep
