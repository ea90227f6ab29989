// Splits a large rig into parts that can be measured on their own, each at only its own key times.
#pragma once

#include <animstep/measure/pose_error.hpp>

namespace animstep {

/// Rising indices of entities, among them all that any of them hangs from.
using Branch = std::vector<EntityId>;

/// Branches that hold every entity between them, and share those nearest the root. None, if the rig is as quick to work
/// on whole, or if parents change.
[[nodiscard]] std::vector<Branch> split_into_branches(const Sequence& clip);

/// Makes a clip of just a branch's entities, and their positions, rotations and scales. The clip outlives it.
class BranchCutter {
public:
    explicit BranchCutter(const Sequence& clip);

    /// The clip's indices of the tracks that `cut` keeps, in the order that it keeps them.
    [[nodiscard]] std::vector<std::size_t> tracks_of(const Branch& branch) const;
    [[nodiscard]] Sequence cut(const Branch& branch) const;

private:
    const Sequence* clip_;
    std::vector<std::vector<std::size_t>> tracks_;  // by entity
};

/// For two cuts of the branch, from pairs of each entity with itself.
[[nodiscard]] std::vector<EntityPair> pairs_of(const Branch& branch, std::span<const EntityPair> pairs);

/// The largest pose error at any time, between two clips with the same entities.
[[nodiscard]] PoseError worst_by_branch(const Sampler& expected, const Sampler& actual,
                                        const std::vector<EntityPair>& pairs, double tolerance, double noise);

}  // namespace animstep
