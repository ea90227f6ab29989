// Reduces a whole rig, a branch at a time where that is quicker.
#include <algorithm>
#include <animstep/bake/reduce_poses.hpp>
#include <animstep/bake/resample.hpp>
#include <animstep/base/parallel.hpp>
#include <animstep/measure/branches.hpp>

namespace animstep {
namespace {

/// Of the ceiling, for the entities that several branches hang from.
constexpr double trunk_share = 0.3;

Reduction reduction_of(const Branch& branch, std::span<const std::size_t> tracks, const Reduction& all, double work) {
    Reduction own{pairs_of(branch, all.pairs), {}, all.ceiling, all.noise, all.fewest_keys && work == 1};
    for (const std::size_t track : tracks) own.whole.push_back(all.whole[track]);
    if (all.advance) own.advance = [&all, work](double share) { all.advance(share * work); };
    return own;
}

void graft(ReducedPoses& part, std::span<const std::size_t> tracks, Sequence& onto) {
    for (std::size_t i = 0; i < tracks.size(); ++i) {
        part.sequence.tracks[i].target = onto.tracks[tracks[i]].target;
        onto.tracks[tracks[i]] = std::move(part.sequence.tracks[i]);
    }
}

Branch trunk_of(std::span<const Branch> branches, std::size_t entities) {
    std::vector<int> uses(entities);
    Branch trunk;
    for (const Branch& branch : branches) {
        for (const EntityId entity : branch) {
            if (++uses[entity] == 2) trunk.push_back(entity);
        }
    }
    std::ranges::sort(trunk);
    return trunk;
}

/// The trunk goes first, with its points as far out as anything that hangs from it, and then stays as it is.
void reduce_trunk(const Reference& reference, const Branch& trunk, Sequence& clip, Reduction& reduction) {
    const BranchCutter cutter(clip);
    const std::vector<std::size_t> tracks = cutter.tracks_of(trunk);
    Reduction own = reduction_of(trunk, tracks, reduction, 0);
    own.ceiling *= trunk_share;
    const Sequence source = BranchCutter(reference.sampler().sequence()).cut(trunk);
    own.pairs = pair_by_index(source, 1);
    for (EntityPair& pair : own.pairs)
        pair.reach *= static_cast<float>(reference.leverages()[trunk[pair.expected]].radius);
    ReducedPoses part = reduce_poses(Sampler(source), cutter.cut(trunk), own);
    graft(part, tracks, clip);
    for (const std::size_t track : tracks) reduction.whole[track] = true;
}

ReducedPoses reduce_branches(const Reference& reference, std::span<const Branch> branches, Sequence clip,
                             Reduction reduction) {
    reduce_trunk(reference, trunk_of(branches, clip.entities.size()), clip, reduction);
    const BranchCutter sources(reference.sampler().sequence());
    const BranchCutter cutter(clip);
    std::vector<ReducedPoses> parts(branches.size());
    parallel_for(parts.size(), [&](std::size_t i) {
        const Sequence source = sources.cut(branches[i]);
        const double work = 1.0 / static_cast<double>(parts.size());
        parts[i] = reduce_poses(Sampler(source), cutter.cut(branches[i]),
                                reduction_of(branches[i], cutter.tracks_of(branches[i]), reduction, work));
    });
    PoseError worst;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        graft(parts[i], cutter.tracks_of(branches[i]), clip);
        const PoseError& error = parts[i].worst;
        if (error.entity != no_entity) keep_worse(worst, {error.distance, branches[i][error.entity], error.time});
    }
    return {std::move(clip), worst};
}

/// Puts back the positions that were shifted, key for key.
void unshift(const Sequence& dense, Sequence& reduced) {
    for (std::size_t i = 0; i < dense.tracks.size(); ++i) {
        if (dense.tracks[i].kind != TrackKind::position || !dense.tracks[i].plays()) continue;
        std::vector<std::size_t> keys;
        for (const Time time : reduced.tracks[i].times) keys.push_back(key_at(dense.tracks[i], time).value_or(0));
        reduced.tracks[i] = select_keys(dense.tracks[i], keys);
    }
    reduced.entities = dense.entities;
}

}  // namespace

ReducedPoses reduce_rig(const Reference& reference, const Sequence& dense, const Reduction& reduction) {
    const Branch& near = reference.near_entities();
    if (near.empty()) return {dense};
    std::vector<Branch> branches = split_into_branches(reference.sampler().sequence());
    if (near.size() < dense.entities.size()) {
        if (branches.empty()) branches.push_back(near);
        for (Branch& branch : branches)
            std::erase_if(branch, [&](EntityId entity) { return !std::ranges::binary_search(near, entity); });
    }
    const std::optional<Sequence> shifted = reference.shifted(dense);
    const Sequence& clip = shifted ? *shifted : dense;
    ReducedPoses reduced = branches.empty() ? reduce_poses(reference.sampler(), clip, reduction)
                                            : reduce_branches(reference, branches, clip, reduction);
    if (shifted) unshift(dense, reduced.sequence);
    return reduced;
}

}  // namespace animstep
