// Samples a large rig a few entities at a time, so that many times at once still fit in the cache.
#pragma once

#include <animstep/sequence/sampler.hpp>

namespace animstep {

/// Gives the same bits as its sampler, which outlives it. The clip has no parent tracks.
class GroupSampler {
public:
    /// Each run of `group_size` in `wanted` is a group, together with all that it hangs from.
    GroupSampler(const Sampler& sampler, std::span<const EntityId> wanted, std::size_t group_size);

    /// False if the groups share so many ancestors that the whole rig is quicker. Nothing can be sampled then.
    [[nodiscard]] bool pays() const { return !groups_.empty(); }

    /// Fills 12 rows for each of the group's entities.
    void sample_world(std::size_t group, std::span<const Time> times, Batch& world) const;

    /// The first of those rows, for an index into `wanted`.
    [[nodiscard]] std::size_t row_of(std::size_t index) const { return places_[index] * kernels::affine_rows; }

private:
    struct Feed {
        const Channel* channel = nullptr;
        std::size_t row = 0;
        std::size_t timing = 0;  // the same for feeds that can share their places
    };
    /// Entities are numbered from 0 within it.
    struct Group {
        std::vector<Feed> feeds;
        std::vector<Sampler::Still> stills;
        Hierarchy hierarchy;
    };

    std::vector<Group> groups_;
    std::vector<EntityId> places_;
};

}  // namespace animstep
