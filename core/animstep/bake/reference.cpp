#include <algorithm>
#include <animstep/bake/reference.hpp>
#include <animstep/measure/branches.hpp>
#include <animstep/measure/recentre.hpp>
#include <animstep/measure/surface_error.hpp>
#include <animstep/sequence/deform.hpp>
#include <glm/matrix.hpp>

namespace animstep {
namespace {

constexpr int load_glances = 8;

/// With each animated scale at its largest, so that what is hidden at these times still counts.
Batch world_at_full_size(const Sampler& sampler, std::span<const Time> times) {
    Batch local;
    sampler.sample(times, local);
    for (const Sampler::Feed& feed : sampler.feeds()) {
        const Track& track = feed.channel.track();
        if (track.kind != TrackKind::scale && track.kind != TrackKind::transform) continue;
        for (std::size_t lane = track.lanes - 3; lane < track.lanes; ++lane) {
            float largest = 0;
            for (std::size_t at = lane; at < track.values.size(); at += track.lanes)
                largest = std::abs(track.values[at]) > std::abs(largest) ? track.values[at] : largest;
            kernels::fill(largest, times.size(), local.rows(feed.row)[lane]);
        }
    }
    Batch world;
    sampler.compose(times, local, world);
    return world;
}

struct LoadBall {
    Vec3 centre{0};
    float radius = 0;
};

/// Of many balls, those that reach furthest each way along the world's axes. They stand for all of them, so that a
/// chain costs its length and no more.
using Outermost = std::array<LoadBall, 6>;

void keep_outermost(Outermost& kept, const Outermost& other) {
    for (int way = 0; way < 6; ++way) {
        const auto reach = [&](const LoadBall& ball) {
            return ball.radius + (way < 3 ? 1.0F : -1.0F) * ball.centre[way % 3];
        };
        if (reach(other[way]) > reach(kept[way])) kept[way] = other[way];
    }
}

Vec3 furthest_corner(const Bounds& box) { return glm::max(glm::abs(box.low), glm::abs(box.high)); }

}  // namespace

Reference::Reference(const Sequence& source, double reach, double tolerance, const SurfacePairing* meshes,
                     MeshLoads& loads)
    : tolerance_(tolerance),
      meshes_(meshes),
      offsets_(far_offsets(source, tolerance / 100 / noise_per_size)),
      shifted_source_(shifted(source)),
      sampler_(shifted_source_ ? *shifted_source_ : source),
      pairs_(pair_by_index(source, reach)),
      leverages_(pairs_.size()) {
    for (std::size_t entity = 0; entity < pairs_.size(); ++entity) leverages_[entity].reach = pairs_[entity].reach;
    if (meshes != nullptr) {
        const std::vector<Bounds> boxes = loads.boxes(meshes->sides[0], source);
        const std::vector<double> morphs = morph_levers(meshes->sides[0], sampler_);
        for (std::size_t entity = 0; entity < pairs_.size(); ++entity) {
            leverages_[entity].load = boxes[entity];
            leverages_[entity].morphs = morphs[entity];
        }
    }
    std::vector<Time> times(load_glances);
    for (int i = 0; i < load_glances; ++i) times[i] = scaled(source.timing.duration, i, load_glances - 1);
    // Each era of parents is seen, up to a point.
    const std::vector<Time> reparents = reparent_times(source);
    times.insert(times.end(), reparents.begin(),
                 reparents.begin() + std::min<std::ptrdiff_t>(std::ssize(reparents), 64));
    std::ranges::sort(times);
    const Batch world = world_at_full_size(sampler_, times);
    measure_sizes(rest_hierarchy(source), world);
    gather_loads(world, times);
}

void Reference::measure_sizes(const Hierarchy& hierarchy, const Batch& world) {
    std::vector<double> sizes(pairs_.size());  // how far its points, or any above it, get from the origin
    std::vector<std::size_t> depths(pairs_.size(), 1);
    for (const EntityId entity : hierarchy.order) {
        const EntityId above = hierarchy.above[entity];
        Leverage& own = leverages_[entity];
        if (above != no_entity) sizes[entity] = sizes[above];
        if (above != no_entity) own.links = depths[entity] = depths[above] + 1;
        if (above != no_entity && !hierarchy.follows[entity]) own.unit = leverages_[above].longest_axis();
        Vec3 squares(0);
        float out = 0;
        for (std::size_t look = 0; look < load_glances; ++look) {
            const Affine matrix = world_in(world.rows(), entity, look);
            for (int axis = 0; axis < 3; ++axis)
                squares[axis] = std::max(squares[axis], glm::dot(matrix[axis], matrix[axis]));
            out = std::max(out, glm::dot(matrix[3], matrix[3]));
        }
        own.scale = glm::sqrt(squares);
        const Vec3 points = own.reach * own.scale;
        own.radius = std::max({points.x, points.y, points.z});
        if (own.load.low.x <= own.load.high.x)
            own.radius = std::max<double>(own.radius, glm::length(furthest_corner(own.load) * own.scale));
        sizes[entity] = std::max(sizes[entity], std::sqrt(out) + own.radius);
        extent_ = std::max(extent_, sizes[entity]);
    }

    // Where parents change, anything may come to carry the furthest entity.
    if (!reparent_times(sampler_.sequence()).empty()) std::ranges::fill(sizes, extent_);
    const std::vector<EntityId> children_first(hierarchy.order.rbegin(), hierarchy.order.rend());
    for (const EntityId entity : children_first) {
        Leverage& own = leverages_[entity];
        own.far = !(3 * noise_per_size * sizes[entity] < tolerance_);
        own.carries_far = own.carries_far || own.far;
        if (!own.far) near_noise_ = std::max(near_noise_, noise_per_size * sizes[entity]);
        if (hierarchy.above[entity] == no_entity) continue;
        Leverage& above = leverages_[hierarchy.above[entity]];
        if (own.carries_far) above.carries_far = true;
        if (own.carries_shifted || offsets_[entity] != Vec3(0)) above.carries_shifted = true;
        above.links = std::max(above.links, own.links);
    }
}

void Reference::gather_loads(const Batch& world, std::span<const Time> times) {
    const Sequence& clip = sampler_.sequence();
    std::vector<std::array<LoadBall, 2>> own(
        leverages_.size());  // centres in its own space: its points, and its vertices
    for (std::size_t entity = 0; entity < own.size(); ++entity) {
        const Leverage& each = leverages_[entity];
        const Vec3 points = each.reach * each.scale;
        own[entity][0].radius = std::max({points.x, points.y, points.z});
        if (each.load.low.x <= each.load.high.x)
            own[entity][1] = {each.load.centre(), 0.4F * glm::length(each.load.sides() * each.scale)};
    }
    const bool reparents = !reparent_times(clip).empty();
    Hierarchy hierarchy = rest_hierarchy(clip);
    std::vector<std::optional<Outermost>> below;
    for (std::size_t look = 0; look < times.size(); ++look) {
        if (reparents) hierarchy = hierarchy_at(clip, times[look]);
        below.assign(own.size(), {});
        for (std::size_t place = own.size(); place-- > 0;) {
            const EntityId entity = hierarchy.order[place];
            Leverage& each = leverages_[entity];
            if (each.far) continue;
            const Affine matrix = world_in(world.rows(), entity, look);
            Outermost all;
            all.fill({matrix[3], own[entity][0].radius});
            if (const LoadBall& mesh = own[entity][1]; mesh.radius > 0) {
                Outermost vertices;
                vertices.fill({matrix * glm::vec4(mesh.centre, 1), mesh.radius});
                keep_outermost(all, vertices);
            }
            if (const std::optional<Outermost>& carried = below[entity]) {
                const glm::mat3 axes(matrix);
                const bool flat = !(std::abs(glm::determinant(axes)) > 1e-30F);
                const glm::mat3 undo = flat ? glm::mat3(0) : glm::inverse(axes);
                for (const LoadBall& ball : *carried) {
                    const Vec3 centre = undo * (ball.centre - matrix[3]);
                    const Vec3 half = flat ? Vec3(0) : 0.7F * ball.radius / each.scale;  // a box's corners stick out
                    each.load.add(centre - half);
                    each.load.add(centre + half);
                    each.radius = std::max<double>(each.radius, glm::length(ball.centre - matrix[3]) + ball.radius);
                }
                keep_outermost(all, *carried);
            }
            const EntityId above = hierarchy.above[entity];
            if (above == no_entity) continue;
            if (std::optional<Outermost>& kept = below[above]) {
                keep_outermost(*kept, all);
            } else {
                kept = all;
            }
        }
    }
    for (Leverage& each : leverages_) {
        if (each.load.low.x > each.load.high.x) each.load.add(Vec3(0));
    }
}

double Reference::lever_of(const Track& track) const {
    const Leverage& own = leverages_[track.target];
    if (track.kind == TrackKind::position) return own.unit;
    if (track.kind == TrackKind::rotation) return 2 * (own.carries_far ? extent_ : own.radius);
    if (own.carries_far) return extent_;
    const Vec3 out = glm::max(furthest_corner(own.load), own.reach);
    return own.unit * std::max({out.x, out.y, out.z});
}

std::optional<Sequence> Reference::shifted(const Sequence& version) const {
    if (std::ranges::all_of(offsets_, [](const Vec3& offset) { return offset == Vec3(0); })) return {};
    Sequence copy = version;
    shift_entities(copy, offsets_);
    return copy;
}

std::pair<PoseError, PoseError> Reference::errors(const Sequence& baked) const {
    const std::optional<Sequence> moved = shifted(baked);
    const Sampler actual(moved ? *moved : baked);
    return {worst_by_branch(sampler_, actual, pairs_, tolerance_, noise()),
            meshes_ == nullptr ? PoseError{} : surface_error(*meshes_, sampler_, actual, tolerance_, noise()).worst};
}

}  // namespace animstep
