// Lays out the keys of a glTF that is being written.
#pragma once

#include <animstep/formats/gltf/channels.hpp>
#include <animstep/formats/gltf/draft.hpp>
#include <unordered_map>

namespace animstep {

/// Stores each run of numbers once, in the shortest form that holds it exactly, and in as few views as possible.
class KeyStore {
public:
    /// `bytes` is an estimate of all that it will hold.
    KeyStore(GltfDraft& draft, bool compress, std::size_t bytes);

    /// Each returns an accessor's index.
    [[nodiscard]] std::size_t add_times(std::span<const float> times);
    [[nodiscard]] std::size_t add_values(const GltfChannel& channel);

    /// Puts the views into the draft.
    void finish();

private:
    /// The contents of one view. Compression wants one kind of element in each.
    struct Stream {
        std::size_t view = 0;
        std::string bytes;
    };
    /// What an accessor holds.
    struct Run {
        std::string_view bytes;
        std::size_t components = 0;
        bool shorts = false;
        std::string_view filter;
        bool times = false;
    };
    struct Stored {
        const Stream* stream = nullptr;
        std::size_t offset = 0;
        std::size_t size = 0;
        std::size_t accessor = 0;
    };

    std::size_t add(const Run& run);

    GltfDraft* draft_;
    bool compress_;
    std::size_t expected_bytes_;
    std::map<std::pair<std::size_t, std::string_view>, Stream> streams_;  // by stride and filter
    std::unordered_map<std::uint64_t, Stored> stored_;                    // by hash
};

}  // namespace animstep
