// Lays out the keys of a glTF that is being written.
#pragma once

#include <animstep/formats/gltf/channels.hpp>
#include <animstep/formats/gltf/draft.hpp>
#include <unordered_map>

namespace animstep {

/// Stores each run of numbers once, in the shortest form that holds it exactly, and in as few views as possible.
class KeyStore {
public:
    explicit KeyStore(bool compress) : compress_(compress) {}

    /// Each returns the number of a run. `whole` values are from 0 to 255, which is how booleans are stored.
    [[nodiscard]] std::size_t add_times(std::span<const float> times);
    [[nodiscard]] std::size_t add_values(const GltfChannel& channel, bool whole);

    /// Puts the views and accessors into the draft, and returns each run's accessor.
    [[nodiscard]] std::vector<std::size_t> finish(GltfDraft& draft);

private:
    /// What an accessor holds.
    struct Run {
        std::string bytes;
        std::size_t components = 1;
        int type = 0;
        bool normalized = false;
        bool times = false;
        std::size_t keys = 0;
        std::string_view filter;
        std::string filtered;  // the bytes as the filter takes them
        std::size_t uses = 1;
        std::size_t view = 0;
        std::size_t offset = 0;

        [[nodiscard]] std::size_t element_bytes() const;
        [[nodiscard]] std::string accessor() const;
    };

    std::size_t add(Run run);
    void pack(GltfDraft& draft, std::vector<Run*>& runs);

    bool compress_;
    std::vector<Run> runs_;
    std::unordered_map<std::uint64_t, std::size_t> by_hash_;
};

}  // namespace animstep
