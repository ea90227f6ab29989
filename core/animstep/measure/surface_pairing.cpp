#include <algorithm>
#include <animstep/base/parallel.hpp>
#include <animstep/base/sort_uniquely.hpp>
#include <animstep/measure/faces.hpp>
#include <animstep/measure/surface_pairing.hpp>

namespace animstep {

namespace {

/// The patches that hang under one entity, in each file.
using PatchGroup = std::array<std::vector<std::uint32_t>, 2>;

class SurfacePairer {
public:
    SurfacePairer(const Sequence& expected, const Sequence& actual, const PairingTerms& terms, SurfacePairing& pairing)
        : terms_(&terms), pairing_(&pairing) {
        std::vector<EntityId> back(actual.entities.size(), no_entity);
        for (EntityId entity = 0; entity < terms.match.size(); ++entity) {
            if (terms.match[entity] != no_entity) back[terms.match[entity]] = entity;
        }
        for (std::size_t side = 0; side < 2; ++side) {
            const MeshPoints& mesh = pairing.sides[side];
            for (const Patch& patch : mesh.patches) {
                EntityId entity = mesh.carrier_of(patch);
                const bool ignored = is_ignored(side, entity);
                while (entity != no_entity && (side == 0 ? terms.match : back)[entity] == no_entity)
                    entity = (side == 0 ? expected : actual).entities[entity].parent;
                const EntityId owner = side == 0 || entity == no_entity ? entity : back[entity];
                groups_[owner][side].push_back(pairing.fates[side].size());
                pairing.fates[side].push_back(
                    {.owner = owner, .ignored = ignored || (side == 1 && is_ignored(1, entity))});
            }
        }
    }

    void run() {
        std::vector<const PatchGroup*> groups;
        for (const auto& [owner, group] : groups_) groups.push_back(&group);
        std::vector<NearestPoints> found(groups.size());
        parallel_for(groups.size(), [&](std::size_t i) { found[i] = pair_whole(*groups[i]); });
        std::vector<const PatchGroup*> left;
        for (std::size_t i = 0; i < groups.size(); ++i)
            found[i].whole ? add(*groups[i], found[i]) : left.push_back(groups[i]);
        pair_leftovers(left);
        count_paired();
        for (const PatchGroup* group : left) mark_absent(*group);
        match_faces(*pairing_, terms_->match,
                    [&](std::size_t side, std::uint32_t point) { return is_left_out(side, point); });
        std::erase_if(pairing_->pairs, [&](const PointPair& pair) {
            return is_left_out(0, pair.expected) || is_left_out(1, pair.actual);
        });
        count_reweighted();
    }

private:
    [[nodiscard]] bool is_ignored(std::size_t side, EntityId entity) const {
        return entity < terms_->ignored[side].size() && terms_->ignored[side][entity];
    }

    /// An ignored joint may change, and so may all that it pulls on.
    [[nodiscard]] bool is_left_out(std::size_t side, std::uint32_t point) const {
        const MeshPoints& mesh = pairing_->sides[side];
        const PatchFate& fate = pairing_->fates[side][mesh.points[point].patch];
        return fate.absent || fate.ignored ||
               std::ranges::any_of(mesh.influences_of(point), [&](const Influence& each) {
                   return is_ignored(side, mesh.anchors[each.joint].entity);
               });
    }

    void add(const PatchGroup& group, const NearestPoints& found) {
        pairing_->pairs.insert(pairing_->pairs.end(), found.pairs.begin(), found.pairs.end());
        for (std::size_t side = 0; side < 2; ++side) {
            for (const std::uint32_t patch : group[side]) pairing_->fates[side][patch].blur = found.blur;
        }
    }

    [[nodiscard]] PairingInput input_for(const PatchGroup& group) const {
        PairingInput input{{pairing_->sides.data(), &pairing_->sides[1]}, {}, terms_->match, terms_->tolerance};
        for (std::size_t side = 0; side < 2; ++side) {
            for (const std::uint32_t index : group[side]) {
                const Patch& patch = pairing_->sides[side].patches[index];
                for (std::uint32_t i = 0; i < patch.points; ++i) input.points[side].push_back(patch.first_point + i);
            }
        }
        return input;
    }

    /// The same vertices in the same triangles are the same vertices, even where several share a place. If they
    /// may have `moved`, it takes triangles that share vertices to tell that they are still in order.
    [[nodiscard]] NearestPoints pair_in_order(const PatchGroup& group, bool moved = false) const {
        const MeshPoints& a = pairing_->sides[0];
        const MeshPoints& b = pairing_->sides[1];
        const auto same_layout = [&](std::uint32_t ours, std::uint32_t theirs) {
            const Surface& before = *a.patches[ours].surface;
            const Surface& after = *b.patches[theirs].surface;
            return has_same_faces(before, after) && (before.positions == after.positions ||
                                                     (moved && before.positions.size() < 3 * before.triangles.size()));
        };
        NearestPoints result{.whole = std::ranges::equal(group[0], group[1], same_layout)};
        for (std::size_t i = 0; result.whole && i < group[0].size(); ++i) {
            const Patch& ours = a.patches[group[0][i]];
            for (std::size_t vertex = 0; vertex < ours.point_of.size(); ++vertex) {
                if (ours.point_of[vertex] != no_point)
                    result.pairs.push_back({ours.point_of[vertex], b.patches[group[1][i]].point_of[vertex]});
            }
        }
        sort_uniquely(result.pairs);
        return result;
    }

    /// A mesh's own space comes first, since in the world a symmetric one that was turned would pair with itself.
    /// Copies of one mesh can only be told apart in the world.
    [[nodiscard]] NearestPoints pair_whole(const PatchGroup& group) const {
        if (group[0].empty() || group[1].empty()) return {};
        const auto is_several = [&](std::size_t side) {
            return pairing_->sides[side].patches[group[side].front()].instance !=
                   pairing_->sides[side].patches[group[side].back()].instance;
        };
        const bool several = is_several(0) || is_several(1);
        NearestPoints found = several ? pair_nearest(input_for(group), Space::placed) : NearestPoints{};
        if (!found.whole) found = pair_in_order(group);
        if (!found.whole) found = pair_nearest(input_for(group), Space::boxed);
        if (!found.whole && !several) found = pair_nearest(input_for(group), Space::placed);
        return found;
    }

    /// Meshes may have been merged, split or moved to other nodes, so these are pooled. One that was remodelled and has
    /// a new skin too still pairs in its own space.
    void pair_leftovers(std::span<const PatchGroup* const> groups) {
        PatchGroup pool;
        for (const PatchGroup* group : groups) {
            for (std::size_t side = 0; side < 2; ++side)
                std::ranges::copy((*group)[side], std::back_inserter(pool[side]));
        }
        const NearestPoints pooled = pair_nearest(input_for(pool), Space::placed);
        std::map<EntityId, std::vector<PointPair>> by_owner;
        for (const PointPair& pair : pooled.pairs)
            by_owner[pairing_->fates[0][pairing_->sides[0].points[pair.expected].patch].owner].push_back(pair);
        for (const PatchGroup* group : groups) {
            NearestPoints best{.blur = pooled.blur};
            if (!(*group)[0].empty()) best.pairs = std::move(by_owner[pairing_->fates[0][(*group)[0][0]].owner]);
            if (!pooled.whole && best.pairs.size() < input_for(*group).points[0].size()) {
                NearestPoints own = pair_in_order(*group, true);
                if (!own.whole) own = pair_nearest(input_for(*group), Space::stored);
                if (own.whole || (!own.pairs.empty() && own.pairs.size() >= best.pairs.size())) best = std::move(own);
            }
            add(*group, best);
        }
    }

    void count_paired() {
        for (std::size_t side = 0; side < 2; ++side) {
            const MeshPoints& mesh = pairing_->sides[side];
            std::vector<bool> paired(mesh.points.size());
            for (const PointPair& pair : pairing_->pairs) paired[pair.on(side)] = true;
            for (std::size_t point = 0; point < paired.size(); ++point)
                pairing_->fates[side][mesh.points[point].patch].paired += paired[point] ? 1 : 0;
        }
    }

    /// Optimisers round weights and drop the least, so a small change counts only by what it does in a clip.
    void count_reweighted() {
        const auto& [a, b] = pairing_->sides;
        for (const PointPair& pair : pairing_->pairs) {
            const std::uint32_t patch = a.points[pair.expected].patch;
            if (a.patches[patch].skinned && b.patch_of(pair.actual).skinned &&
                weight_apart({&a, &b}, terms_->match, pair) >= 0.25)
                ++pairing_->fates[0][patch].reweighted;
        }
    }

    /// A few of a missing mesh's vertices can pair with a neighbour's, along a seam.
    void mark_absent(const PatchGroup& group) {
        const auto is_unmatched = [&](std::size_t side, std::uint32_t patch) {
            return 4 * pairing_->fates[side][patch].paired < pairing_->sides[side].patches[patch].points;
        };
        const std::size_t side = group[0].size() > group[1].size() ? 0 : 1;
        const bool may_be_remodelled =
            std::ranges::any_of(group[1 - side], [&](std::uint32_t patch) { return is_unmatched(1 - side, patch); });
        if (group[0].size() == group[1].size() || may_be_remodelled) return;
        for (const std::uint32_t patch : group[side]) pairing_->fates[side][patch].absent = is_unmatched(side, patch);
    }

    const PairingTerms* terms_;
    SurfacePairing* pairing_;
    std::map<EntityId, PatchGroup> groups_;
};

/// With no match, a clip is paired with itself, point for point.
SurfacePairing pair_surfaces(const Sequence& expected, const Sequence& actual, const PairingTerms& terms) {
    SurfacePairing pairing;
    if (&expected == &actual && terms.match.empty()) {
        pairing.sides.fill(points_of(expected));
        for (std::uint32_t point = 0; point < pairing.sides[0].points.size(); ++point)
            pairing.pairs.push_back({point, point});
    } else {
        parallel_for(2, [&](std::size_t side) { pairing.sides[side] = points_of(side == 0 ? expected : actual); });
        SurfacePairer(expected, actual, terms, pairing).run();
    }
    make_clusters(pairing);
    return pairing;
}

}  // namespace

std::shared_ptr<const SurfacePairing> SurfacePairings::find(const Sequence& expected, const Sequence& actual,
                                                            const PairingTerms& terms) {
    std::array rests{rest_pose(expected), rest_pose(actual)};
    const std::scoped_lock lock(mutex_);
    for (const Known& each : known_) {
        const auto& [a, b] = each.pairing->sides;
        if (a.geometry == expected.geometry && b.geometry == actual.geometry && each.terms == terms &&
            each.rests == rests)
            return each.pairing;
    }
    constexpr std::size_t most_kept = 2;
    if (known_.size() == most_kept) known_.erase(known_.begin());
    known_.push_back(
        {terms, std::move(rests), std::make_shared<SurfacePairing>(pair_surfaces(expected, actual, terms))});
    return known_.back().pairing;
}

}  // namespace animstep
