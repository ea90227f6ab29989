#include <algorithm>
#include <animstep/bake/reference.hpp>
#include <animstep/measure/branches.hpp>
#include <animstep/measure/recentre.hpp>
#include <animstep/measure/surface_error.hpp>

namespace animstep {

Reference::Reference(const Sequence& source, double reach, double tolerance, const SurfacePairing* meshes)
    : tolerance_(tolerance),
      meshes_(meshes),
      offsets_(far_offsets(source, tolerance / 100 / noise_per_size)),
      shifted_source_(shifted(source)),
      sampler_(shifted_source_ ? *shifted_source_ : source),
      own_pairs_(pair_by_index(source, reach)),
      pairs_(own_pairs_),
      leverages_(pairs_.size()) {
    if (meshes != nullptr) {
        widen_to_mesh(meshes->sides[0], source, pairs_);
        measure_morph_levers(meshes->sides[0], sampler_, leverages_);
    }
    measure_leverages();
}

void Reference::measure_leverages() {
    const Sequence& clip = sampler_.sequence();
    const Batch world = glance_at(sampler_);
    const Hierarchy hierarchy = rest_hierarchy(clip);
    std::vector<double> sizes(pairs_.size());  // how far its points, or any above it, get from the origin
    std::vector<double> scales(pairs_.size());
    std::vector<double> bones(pairs_.size());
    for (const Sampler::Feed& feed : sampler_.feeds()) {
        if (moves_entity(feed.channel.track().kind)) ++leverages_[feed.channel.track().target].links;
    }
    for (const EntityId entity : hierarchy.order) {
        const EntityId above = hierarchy.above[entity];
        Leverage& own = leverages_[entity];
        if (above != no_entity) sizes[entity] = sizes[above];
        if (above != no_entity) own.links += leverages_[above].links;
        if (above != no_entity && !hierarchy.follows[entity]) own.unit = scales[above];
        for (std::size_t look = 0; look < glances; ++look) {
            const Affine matrix = world_in(world.rows(), entity, look);
            for (int axis = 0; axis < 3; ++axis) {
                const double scale = distance_between(matrix[axis], {});
                scales[entity] = std::max(scales[entity], scale);
                own.radius = std::max(own.radius, scale * pairs_[entity].reach[axis]);
            }
            sizes[entity] = std::max(sizes[entity], distance_between(matrix[3], {}) + own.radius);
            if (above != no_entity)
                bones[entity] =
                    std::max(bones[entity], distance_between(matrix[3], world_in(world.rows(), above, look)[3]));
        }
        extent_ = std::max(extent_, sizes[entity]);
    }

    // Where parents change, anything may come to carry the furthest entity.
    if (!reparent_times(clip).empty()) std::ranges::fill(sizes, extent_);
    const std::vector<EntityId> children_first(hierarchy.order.rbegin(), hierarchy.order.rend());
    for (const EntityId entity : children_first) {
        Leverage& own = leverages_[entity];
        if (3 * noise_per_size * sizes[entity] < tolerance_) {
            near_.push_back(entity);
            near_noise_ = std::max(near_noise_, noise_per_size * sizes[entity]);
        } else {
            own.carries_far = true;
        }
        if (hierarchy.above[entity] == no_entity) continue;
        Leverage& above = leverages_[hierarchy.above[entity]];
        if (own.carries_far) above.carries_far = true;
        if (own.carries_shifted || offsets_[entity] != Vec3(0)) above.carries_shifted = true;
        above.radius = std::max(above.radius, bones[entity] + own.radius);
        above.links = std::max(above.links, own.links);
    }
    std::ranges::sort(near_);
}

std::optional<Sequence> Reference::shifted(const Sequence& version) const {
    if (std::ranges::all_of(offsets_, [](const Vec3& offset) { return offset == Vec3(0); })) return {};
    Sequence copy = version;
    shift_entities(copy, offsets_);
    return copy;
}

PoseError Reference::bounding_error(const Sequence& baked) const {
    const std::optional<Sequence> moved = shifted(baked);
    return worst_by_branch(sampler_, Sampler(moved ? *moved : baked), pairs_, tolerance_, noise());
}

std::pair<PoseError, PoseError> Reference::pose_and_surface_errors(const Sequence& baked) const {
    const std::optional<Sequence> moved = shifted(baked);
    const Sampler actual(moved ? *moved : baked);
    return {worst_by_branch(sampler_, actual, own_pairs_, tolerance_, noise()),
            surface_error(*meshes_, sampler_, actual, tolerance_, noise()).worst};
}

}  // namespace animstep
