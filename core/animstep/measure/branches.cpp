// A joint's error depends only on the keys above it. Where every joint has key times of its own, a whole rig has as
// many times as keys, so measuring all of it at each costs the square of its size.
#include <algorithm>
#include <animstep/base/parallel.hpp>
#include <animstep/measure/branches.hpp>

namespace animstep {
namespace {

/// Entities times key times, below which there is little to gain.
constexpr double fewest_cells_to_split = 250'000;

/// With more, a useful number of times no longer fits in the cache.
constexpr std::size_t most_entities_in_branch = 128;

/// Entities, and about how many times they must be looked at.
struct BranchLoad {
    double entities = 0;
    double keys = 0;

    [[nodiscard]] double cells(double all_times) const { return entities * std::clamp(keys, 1.0, all_times); }
};

std::vector<double> most_keys_by_entity(const Sequence& clip) {
    std::vector<double> keys(clip.entities.size());
    for (const Track& track : clip.tracks) {
        if (plays_motion(track)) keys[track.target] = std::max(keys[track.target], static_cast<double>(track.size()));
    }
    return keys;
}

EntityId place_in(const Branch& branch, EntityId entity) {
    if (entity == no_entity) return no_entity;
    return static_cast<EntityId>(std::ranges::lower_bound(branch, entity) - branch.begin());
}

}  // namespace

std::vector<Branch> split_into_branches(const Sequence& clip) {
    const auto entities = static_cast<double>(clip.entities.size());
    if (entities * static_cast<double>(count_keys(clip)) < fewest_cells_to_split || !reparent_times(clip).empty())
        return {};
    const auto times = static_cast<double>(smooth_stretches(clip, {}).size());
    if (entities * times < fewest_cells_to_split) return {};

    const Hierarchy hierarchy = rest_hierarchy(clip);
    const std::vector<double> keys = most_keys_by_entity(clip);
    std::vector<BranchLoad> paths(keys.size());  // from the root to each entity
    std::vector<Branch> branches;
    BranchLoad load;
    double deepest = 0;  // the most keys on any path in the latest branch
    double cells = 0;
    EntityId previous = no_entity;
    for (const EntityId entity : hierarchy.order) {
        const EntityId above = hierarchy.above[entity];
        const BranchLoad before = above == no_entity ? BranchLoad{} : paths[above];
        paths[entity] = {before.entities + 1, before.keys + keys[entity]};
        const bool is_full = load.entities >= most_entities_in_branch + before.entities ||
                             std::min(load.keys, times) > 1.5 * deepest + 100;
        if (branches.empty() || (above != previous && is_full)) {
            cells += load.cells(times);
            branches.emplace_back();
            for (EntityId each = above; each != no_entity; each = hierarchy.above[each])
                branches.back().push_back(each);
            load = before;
            deepest = 0;
        }
        branches.back().push_back(previous = entity);
        load = {load.entities + 1, load.keys + keys[entity]};
        deepest = std::max(deepest, paths[entity].keys);
    }
    cells += load.cells(times);
    const double worth = entities * times * (entities > 2 * most_entities_in_branch ? 1.25 : 0.5);
    if (branches.size() < 2 || cells > worth) return {};
    for (Branch& branch : branches) std::ranges::sort(branch);
    return branches;
}

BranchCutter::BranchCutter(const Sequence& clip) : clip_(&clip), tracks_(clip.entities.size()) {
    for (std::size_t index = 0; index < clip.tracks.size(); ++index) {
        const Track& track = clip.tracks[index];
        if (plays_motion(track)) tracks_[track.target].push_back(index);
    }
}

std::vector<std::size_t> BranchCutter::tracks_of(const Branch& branch) const {
    std::vector<std::size_t> tracks;
    for (const EntityId entity : branch) tracks.insert(tracks.end(), tracks_[entity].begin(), tracks_[entity].end());
    return tracks;
}

Sequence BranchCutter::cut(const Branch& branch) const {
    Sequence part{.timing = clip_->timing, .rate = clip_->rate, .file = clip_->file};
    for (const EntityId entity : branch) {
        Entity& copy = part.entities.emplace_back(clip_->entities[entity]);
        copy.parent = place_in(branch, copy.parent);
        copy.follow = copy.parent == no_entity ? place_in(branch, copy.follow) : no_entity;
    }
    for (const std::size_t index : tracks_of(branch))
        part.tracks.emplace_back(clip_->tracks[index]).target = place_in(branch, clip_->tracks[index].target);
    return part;
}

std::vector<EntityPair> pairs_of(const Branch& branch, std::span<const EntityPair> pairs) {
    std::vector<EntityPair> own;
    for (EntityId place = 0; place < branch.size(); ++place) own.push_back({place, place, pairs[branch[place]].reach});
    return own;
}

PoseError worst_by_branch(const Sampler& expected, const Sampler& actual, const std::vector<EntityPair>& pairs,
                          double tolerance, double noise) {
    const std::vector<Branch> branches = split_into_branches(expected.sequence());
    if (branches.empty()) return PoseComparer(expected, actual, pairs).everywhere(tolerance, noise).worst;
    const BranchCutter ours(expected.sequence());
    const BranchCutter theirs(actual.sequence());
    std::vector<PoseError> found(branches.size());
    parallel_for(branches.size(), [&](std::size_t i) {
        const Sequence a = ours.cut(branches[i]);
        const Sequence b = theirs.cut(branches[i]);
        found[i] =
            PoseComparer(Sampler(a), Sampler(b), pairs_of(branches[i], pairs)).everywhere(tolerance, noise).worst;
        found[i].entity = branches[i][found[i].entity];
    });
    PoseError worst;
    for (const PoseError& each : found) keep_worse(worst, each);
    return worst;
}

}  // namespace animstep
