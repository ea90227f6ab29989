// Writes a glTF's animations, keeping what the old ones had besides their keys.
#pragma once

#include <animstep/formats/gltf/key_store.hpp>

namespace animstep {

class AnimationWriter {
public:
    AnimationWriter(GltfDraft& draft, GltfFile* origin, bool compress)
        : draft_(&draft), origin_(origin), keys_(compress) {}

    /// Starts an animation, which replaces the earlier file's of that index if there is one. Returns that one's
    /// `extras` and `extensions`, less our own marks.
    [[nodiscard]] GltfJson start(std::optional<std::size_t> old_index);

    /// Whether the old animation has such a channel; and one with `extras` or extensions.
    [[nodiscard]] bool had_channel(const GltfTarget& target) const { return old_.contains(target); }
    [[nodiscard]] bool had_own_data(const GltfTarget& target) const;

    void add_channel(const GltfChannel& channel, std::size_t node);

    /// `fields` are all but its channels and samplers, and not none.
    void end(const GltfJson& fields);

    /// Puts them all into the draft, and closes its gaps. Returns whether any channel is a pointer.
    bool finish();

private:
    /// A channel of the file that the clip came from, and its sampler.
    struct OldChannel {
        Node channel;
        Node sampler;
    };
    struct NewSampler {
        std::size_t input = 0;  // runs of the key store, or accessors of the earlier file
        std::size_t output = 0;
        bool is_old = false;
        std::string rest;  // further members, each after a comma
    };
    struct Animation {
        std::string fields;
        std::string channels;  // each after a comma
        std::vector<NewSampler> samplers;
    };

    [[nodiscard]] GltfJson shell_of(const Node& object) const;
    std::size_t add_sampler(const GltfChannel& channel, bool points, const OldChannel* old);

    GltfDraft* draft_;
    GltfFile* origin_;
    KeyStore keys_;
    std::vector<Animation> animations_;
    bool has_pointers_ = false;

    // Of the latest animation:
    std::map<GltfTarget, OldChannel> old_;
    std::vector<OldChannel> unread_;
    std::map<std::tuple<std::size_t, std::size_t, std::string_view>, std::size_t> samplers_;
};

}  // namespace animstep
