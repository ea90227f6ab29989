#include <algorithm>
#include <animstep/measure/match.hpp>
#include <animstep/measure/points.hpp>
#include <map>
#include <set>
#include <utility>

namespace animstep {
namespace {

constexpr int fingerprint_times = 7;
constexpr std::size_t most_candidates = 512;

/// One clip's entities, with what tells them apart.
struct EntityTraits {
    explicit EntityTraits(const Sampler& sampler, Time duration)
        : entities(sampler.sequence().entities),
          order(rest_hierarchy(sampler.sequence()).order),
          shape(entities.size()),
          forks(entities.size()),
          below(entities.size(), Vec3(0)),
          geometry(sampler.sequence().geometry.get()) {
        for (std::size_t i = 0; geometry != nullptr && i < geometry->instances.size(); ++i) {
            if (!geometry->instances[i].skin) rigid_meshes[geometry->instances[i].entity].push_back(i);
        }
        std::vector<Time> times(fingerprint_times);
        for (int i = 0; i < fingerprint_times; ++i)
            times[i] = scaled(duration, 2 * i + 1, std::int64_t{2} * fingerprint_times);
        sampler.sample(times, local);
        for (auto entity = order.rbegin(); entity != order.rend(); ++entity) {
            std::uint64_t hash = shape[*entity] + 1;
            for (const char c : entities[*entity].name) hash = hash * 1'000'003 + static_cast<unsigned char>(c);
            const EntityId parent = entities[*entity].parent;
            if (parent == no_entity) continue;
            below[parent] += below[*entity] + local_in(local.rows(), *entity, fingerprint_times / 2).position;
            // Mixed, then summed, so that the order of children doesn't matter.
            shape[parent] += (hash ^ hash >> 29) * 0x9E3779B97F4A7C15U;
            forks[parent] += ((forks[*entity] + 1) ^ forks[*entity] >> 29) * 0x9E3779B97F4A7C15U;
        }
        for (EntityId entity = 0; entity < entities.size(); ++entity) mark.push_back(mark_of(entity));
    }

    /// One number that is close for entities that move alike. The factors only have to be unrelated.
    [[nodiscard]] double mark_of(EntityId entity) const {
        const auto mixed = [](const Vec3& v) { return 0.537 * v.x + 0.829 * v.y + 1.193 * v.z; };
        double sum = mixed(below[entity]) + static_cast<double>(shape[entity] % 1009) * 1000;
        for (std::size_t look = 0; look < fingerprint_times; ++look) {
            const auto [position, q, scale] = local_in(local.rows(), entity, look);
            sum += (1 + 0.113 * static_cast<double>(look)) *
                   (mixed(position) + 0.71 * mixed(scale) + mixed(q * Vec3(0.31F, 0.47F, 0.83F)));
        }
        return std::isfinite(sum) ? sum : 0;
    }

    /// Around its rigid meshes, in its parent's frame, halfway through the clip.
    const Bounds& bounds_of(EntityId entity) {
        const auto [known, added] = bounds.try_emplace(entity);
        const auto [position, rotation, scale] = local_in(local.rows(), entity, fingerprint_times / 2);
        for (std::size_t i = 0; added && i < rigid_meshes[entity].size(); ++i) {
            const MeshInstance& instance = geometry->instances[rigid_meshes[entity][i]];
            for (const Surface& surface : geometry->meshes[instance.mesh]) {
                for (const Vec3& vertex : surface.positions)
                    known->second.add(position + rotation * (scale * transform_point(instance.placement, vertex)));
            }
        }
        return known->second;
    }

    std::span<const Entity> entities;
    std::vector<EntityId> order;
    std::vector<std::uint64_t> shape;  // a hash of the names below each entity
    std::vector<std::uint64_t> forks;  // the same of the branch alone, without its names
    std::vector<Vec3> below;           // the sum of its descendants' local positions
    std::vector<double> mark;
    Batch local;
    const Geometry* geometry;
    std::map<EntityId, std::vector<std::size_t>> rigid_meshes;  // instances
    std::map<EntityId, Bounds> bounds;
};

using ByName = std::map<std::string_view, std::array<std::vector<EntityId>, 2>>;

class Matcher {
public:
    Matcher(const Sampler& a, const Sampler& b, Time shared)
        : a_(a, shared), b_(b, shared), match_(a_.entities.size(), no_entity), taken_(b_.entities.size()) {}

    std::vector<EntityId> run(const NameMap& map) {
        if (!map.empty()) take_by_names(map, true);
        ByName by_name;
        for (EntityId entity = 0; entity < a_.entities.size(); ++entity)
            by_name[a_.entities[entity].name][0].push_back(entity);
        for (EntityId entity = 0; entity < b_.entities.size(); ++entity) {
            by_name[b_.entities[entity].name][1].push_back(entity);
            children_[b_.entities[entity].parent].push_back(entity);
        }
        for (const auto& [name, sides] : by_name) {
            if (!name.empty() && sides[0].size() == 1 && sides[1].size() == 1) take(sides[0][0], sides[1][0]);
        }
        take_by_names({}, false);
        for (auto& [name, sides] : by_name) order_crowd(sides[1]);
        for (auto& [parent, children] : children_) order_crowd(children);
        // Parents first, so that each entity is looked for under its own parent's match. Exact twins go before
        // lookalikes, or a changed entity could take the match of an unchanged sibling.
        for (const double most : {1e-3, any}) {
            for (const EntityId entity : a_.order) take_best(entity, siblings_for(entity), true, most);
        }
        for (const EntityId entity : a_.order) {
            take_best(entity, siblings_for(entity), true, any);
            if (!a_.entities[entity].name.empty()) take_best(entity, by_name[a_.entities[entity].name][1], true, any);
            take_best(entity, siblings_for(entity), false, 0);
            if (a_.entities[entity].name.empty()) take_best(entity, by_name[""][1], true, 1e-3);
            take_by_structure(entity, by_name);
        }
        return std::move(match_);
    }

private:
    static constexpr double any = std::numeric_limits<double>::infinity();

    void order_crowd(std::vector<EntityId>& entities) const {
        if (entities.size() > most_candidates)
            std::ranges::stable_sort(entities, {}, [&](EntityId each) { return b_.mark[each]; });
    }

    /// Of the names that one side alone has, or with `only_mapped` of those in the map.
    void take_by_names(const NameMap& map, bool only_mapped) {
        if (std::ranges::count(match_, no_entity) == 0) return;
        std::array<std::vector<std::string>, 2> names;
        for (const Entity& entity : a_.entities)
            names[0].push_back(!only_mapped || map.contains(entity.name) ? entity.name : "");
        for (const Entity& entity : b_.entities) names[1].push_back(entity.name);
        const std::array<std::set<std::string>, 2> all{
            {{names[0].begin(), names[0].end()}, {names[1].begin(), names[1].end()}}};
        for (std::size_t side = 0; side < 2 && !only_mapped; ++side) {
            for (std::string& name : names[side]) name = all[1 - side].contains(name) ? "" : name;
        }
        const auto pairs = pair_names(names[0], names[1], map);
        for (EntityId entity = 0; entity < pairs.size(); ++entity) {
            if (pairs[entity] && (!only_mapped || names[1][*pairs[entity]] == map.at(names[0][entity])))
                take(entity, static_cast<EntityId>(*pairs[entity]));
        }
    }

    /// A branch that has new names throughout is known by how it forks, and its twin on the body's other side by where
    /// it starts. A lone leaf has nothing to be known by, unless its parent was renamed too.
    void take_by_structure(EntityId entity, const ByName& by_name) {
        const Entity& ours = a_.entities[entity];
        const std::span<const EntityId> siblings = siblings_for(entity);
        if (match_[entity] != no_entity || ours.name.empty() || siblings.size() > most_candidates) return;
        const bool is_in_renamed = ours.parent != no_entity && !siblings.empty() &&
                                   a_.entities[ours.parent].name != b_.entities[match_[ours.parent]].name;
        if (a_.forks[entity] == 0 && !is_in_renamed) return;
        EntityId best = no_entity;
        double least = any;
        for (const EntityId other : siblings) {
            const Entity& theirs = b_.entities[other];
            if (taken_[other] || b_.forks[other] != a_.forks[entity] || !by_name.at(theirs.name)[0].empty()) continue;
            const double apart = distance_between(ours.rest.position, theirs.rest.position);
            if (apart < least) best = other;
            least = std::min(least, apart);
        }
        if (best != no_entity && least <= 0.5 * distance_between(ours.rest.position, {}) + 1e-4) take(entity, best);
    }

    void take(EntityId entity, EntityId other) {
        if (match_[entity] != no_entity || taken_[other]) return;
        match_[entity] = other;
        taken_[other] = true;
    }

    [[nodiscard]] std::span<const EntityId> siblings_for(EntityId entity) {
        const EntityId parent = a_.entities[entity].parent;
        if (parent != no_entity && match_[parent] == no_entity) return {};
        return children_[parent == no_entity ? no_entity : match_[parent]];
    }

    [[nodiscard]] double motion_difference(EntityId entity, EntityId other) const {
        double sum = 0;
        for (std::size_t look = 0; look < fingerprint_times; ++look) {
            const Transform x = local_in(a_.local.rows(), entity, look);
            const Transform y = local_in(b_.local.rows(), other, look);
            sum += distance_between(x.position, y.position) / (1 + distance_between(x.position, {})) +
                   degrees_between(x.rotation, y.rotation) / 180 + distance_between(x.scale, y.scale);
        }
        return sum / fingerprint_times;
    }

    /// Quantising moves and scales a node, and leaves its mesh where it was.
    [[nodiscard]] double mesh_difference(EntityId entity, EntityId other) {
        if (!a_.rigid_meshes.contains(entity) || !b_.rigid_meshes.contains(other)) return any;
        const Bounds& x = a_.bounds_of(entity);
        const Bounds& y = b_.bounds_of(other);
        return 1e-6 +
               (distance_between(x.low, y.low) + distance_between(x.high, y.high)) / (10.0 * x.longest_side() + 1e-20);
    }

    /// A renamed entity has the same descendants, or has none and the same motion.
    [[nodiscard]] bool looks_renamed(EntityId entity, EntityId other, double motion) const {
        return motion < 1e-3 || (a_.shape[entity] != 0 && a_.shape[entity] == b_.shape[other]);
    }

    void take_best(EntityId entity, std::span<const EntityId> candidates, bool same_name, double most) {
        if (match_[entity] != no_entity) return;
        EntityId best = no_entity;
        double best_cost = any;
        // From the same place in the file, where the match usually is. In a crowd, outwards from those most alike.
        const bool crowd = candidates.size() > most_candidates;
        const auto place = [&](EntityId other) { return std::pair(crowd ? b_.mark[other] : 0, other); };
        const auto start =
            std::ranges::lower_bound(candidates, std::pair(crowd ? a_.mark[entity] : 0, entity), {}, place) -
            candidates.begin();
        const auto count = std::ssize(candidates);
        for (std::ptrdiff_t i = 0, tried = 0; i < count && std::cmp_less(tried, most_candidates) && best_cost > 0;
             ++i) {
            const std::ptrdiff_t away = !crowd ? i : i % 2 == 0 ? i / 2 : count - 1 - i / 2;
            const EntityId other = candidates[(start + away) % count];
            if (taken_[other] || (same_name && a_.entities[entity].name != b_.entities[other].name)) continue;
            ++tried;
            const double motion = motion_difference(entity, other);
            const double apart = same_name && motion > 0 ? std::min(motion, mesh_difference(entity, other)) : motion;
            // Two still, unnamed parents are told apart by where their descendants are.
            const double below = distance_between(a_.below[entity], b_.below[other]);
            const double cost = apart + (a_.shape[entity] == b_.shape[other] ? 0 : 1e6) + 1e-4 * below;
            if (cost >= best_cost || (same_name ? cost > most : !looks_renamed(entity, other, motion))) continue;
            best = other;
            best_cost = cost;
        }
        if (best != no_entity) take(entity, best);
    }

    EntityTraits a_;
    EntityTraits b_;
    std::vector<EntityId> match_;
    std::vector<bool> taken_;
    std::map<EntityId, std::vector<EntityId>> children_;  // in b, by parent
};

}  // namespace

std::vector<EntityId> match_entities(const Sampler& a, const Sampler& b, const NameMap& map) {
    return Matcher(a, b, std::min(a.sequence().timing.duration, b.sequence().timing.duration)).run(map);
}

}  // namespace animstep
