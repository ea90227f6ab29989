#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/sort_uniquely.hpp>
#include <animstep/base/text.hpp>
#include <animstep/sequence/hierarchy.hpp>
#include <animstep/sequence/kernels.hpp>
#include <utility>

namespace animstep {
namespace {

[[noreturn]] void fail_for_cycle(const Sequence& sequence, const Hierarchy& hierarchy) {
    std::vector<bool> reached(hierarchy.above.size());
    for (const EntityId entity : hierarchy.order) reached[entity] = true;
    auto entity = static_cast<EntityId>(std::find(reached.begin(), reached.end(), false) - reached.begin());
    for (; !reached[entity]; entity = hierarchy.above[entity]) reached[entity] = true;  // ends on the cycle itself
    std::string path = quote(sequence.entities[entity].id);
    for (EntityId next = hierarchy.above[entity]; path.size() < 400; next = hierarchy.above[next]) {
        path += " -> " + quote(sequence.entities[next].id);
        if (next == entity) break;
    }
    fail_at({sequence.file}, "parents form a cycle: {}; one of them must be a root", path);
}

std::vector<EntityId> declared_parents(const Sequence& sequence) {
    std::vector<EntityId> parents(sequence.entities.size());
    std::ranges::transform(sequence.entities, parents.begin(), &Entity::parent);
    return parents;
}

}  // namespace

Hierarchy make_hierarchy(const Sequence& sequence, std::vector<EntityId> parents) {
    const auto count = static_cast<EntityId>(parents.size());
    if (count > sequence.entities.size())
        fail("the pose has more entities than the sequence; make it with rest_pose()");
    Hierarchy hierarchy{std::move(parents), std::vector<bool>(count), {}};
    std::vector<EntityId> first_child(count + 1, no_entity);  // the last slot is for the roots
    std::vector<EntityId> next_sibling(count, no_entity);
    for (EntityId entity = count; entity-- > 0;) {
        EntityId& above = hierarchy.above[entity];
        hierarchy.follows[entity] = above == no_entity && sequence.entities[entity].follow != no_entity;
        if (hierarchy.follows[entity]) above = sequence.entities[entity].follow;
        if (above != no_entity && above >= count)
            fail_at({sequence.file}, "the `parent` or `follow` of {} is not an index into `entities`",
                    quote(sequence.entities[entity].name));
        next_sibling[entity] = std::exchange(first_child[std::min(above, count)], entity);
    }
    for (std::vector<EntityId> pending{first_child[count]}; !pending.empty();) {
        const EntityId entity = pending.back();
        pending.pop_back();
        if (entity == no_entity) continue;
        hierarchy.order.push_back(entity);
        pending.push_back(next_sibling[entity]);
        pending.push_back(first_child[entity]);
    }
    if (hierarchy.order.size() != count) fail_for_cycle(sequence, hierarchy);
    return hierarchy;
}

Hierarchy rest_hierarchy(const Sequence& sequence) { return make_hierarchy(sequence, declared_parents(sequence)); }

Hierarchy hierarchy_at(const Sequence& sequence, Time time) {
    std::vector<EntityId> parents = declared_parents(sequence);
    for (const Track& track : sequence.tracks) {
        if (track.kind != TrackKind::parent || !track.plays()) continue;
        const auto key = key_at(track, time);
        parents[track.target] = key ? track.entities[*key] : sequence.entities[track.target].parent;
    }
    return make_hierarchy(sequence, std::move(parents));
}

std::vector<Time> reparent_times(const Sequence& sequence) {
    std::vector<Time> times;
    for (const Track& track : sequence.tracks) {
        if (track.kind != TrackKind::parent || !track.plays()) continue;
        times.insert(times.end(), track.times.begin(), track.times.end());
    }
    sort_uniquely(times);
    return times;
}

void compose_world(const Hierarchy& hierarchy, ConstRows local, std::size_t columns, Rows world) {
    for (const EntityId entity : hierarchy.order) {
        const EntityId above = hierarchy.above[entity];
        const ConstRows parent = above == no_entity ? Rows{} : world.from(above * kernels::affine_rows);
        kernels::compose(parent, hierarchy.follows[entity], local.from(entity * transform_lanes), columns,
                         world.from(entity * kernels::affine_rows));
    }
}

Transform local_in(ConstRows local, EntityId entity, std::size_t column) {
    const ConstRows r = local.from(entity * transform_lanes, column);
    return {{*r[0], *r[1], *r[2]}, {*r[6], *r[3], *r[4], *r[5]}, {*r[7], *r[8], *r[9]}};
}

Affine world_in(ConstRows world, EntityId entity, std::size_t column) {
    const ConstRows r = world.from(entity * kernels::affine_rows, column);
    return {*r[0], *r[1], *r[2], *r[3], *r[4], *r[5], *r[6], *r[7], *r[8], *r[9], *r[10], *r[11]};
}

}  // namespace animstep
