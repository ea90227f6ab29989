// Turns a bound on the mesh into bounds on joints and morph weights, which reduction can work with.
#include <animstep/bake/reference.hpp>
#include <animstep/sequence/deform.hpp>
#include <animstep/sequence/drivers.hpp>

namespace animstep {

namespace {

/// The most that each morph shape is called for.
std::vector<float> largest_amounts(const MeshPoints& mesh, const Sequence& clip) {
    std::vector<float> amounts(mesh.shapes);
    const Drivers drivers(clip.tracks);
    for (const Patch& patch : mesh.patches) {
        const auto raise = [&](std::span<const float> weights) {
            std::size_t shape = patch.first_shape;
            for (const float amount : morph_amounts(*patch.surface, weights)) {
                amounts[shape] =
                    std::max({amounts[shape], std::abs(amount), patch.surface->stages.empty() ? 0.0F : 1.0F});
                ++shape;
            }
        };
        const Track* track = drivers.find(TrackKind::weights, mesh.carrier_of(patch));
        if (track == nullptr) raise(clip.entities[mesh.carrier_of(patch)].weights);
        for (std::size_t key = 0; track != nullptr && key < track->size(); ++key) raise(track->value(key));
    }
    return amounts;
}

/// The six points' solid is |x|/rx + |y|/ry + |z|/rz <= 1. Of a few shapes, this takes the one that needs the least
/// reach.
Vec3 reach_around(std::span<const Vec3> corners, const Vec3& least) {
    Vec3 extent = least;
    for (const Vec3& corner : corners) extent = glm::max(extent, corner);
    extent = glm::max(extent, Vec3(1e-20F));
    Vec3 best(std::numeric_limits<float>::infinity());
    for (const float roundness : {0.0F, 0.25F, 0.5F, 1.0F}) {
        const Vec3 shape = glm::max(extent, Vec3(roundness * std::max({extent.x, extent.y, extent.z})));
        float scale = 0;
        for (const Vec3& corner : corners)
            scale = std::max(scale, corner.x / shape.x + corner.y / shape.y + corner.z / shape.z);
        const Vec3 reach = glm::max(shape * scale, least);
        if (glm::dot(reach, reach) < glm::dot(best, best)) best = reach;
    }
    return best;
}

/// The steepest that a shape's amount rises with its weight.
double slope_of(const Surface& surface, std::size_t shape) {
    if (surface.stages.empty()) return 1;
    const MorphStage& own = surface.stages[shape];
    double gap = std::abs(own.full_at);
    for (const MorphStage& other : surface.stages) {
        if (other.weight == own.weight && other.full_at != own.full_at)
            gap = std::min<double>(gap, std::abs(other.full_at - own.full_at));
    }
    return 1 / std::max(gap, 1e-3);
}

}  // namespace

void widen_to_mesh(const MeshPoints& mesh, const Sequence& clip, std::span<EntityPair> pairs) {
    const std::vector<float> amounts = largest_amounts(mesh, clip);
    std::vector<std::vector<Vec3>> corners(pairs.size());  // in each entity's space, folded into one octant
    for (std::uint32_t point = 0; point < mesh.points.size(); ++point) {
        for (const Influence& influence : mesh.influences_of(point)) {
            const Anchor& anchor = mesh.anchors[influence.joint];
            if (anchor.entity == no_entity) continue;
            Vec3 corner = glm::abs(transform_point(anchor.bind, mesh.points[point].position));
            for (const auto& [shape, by] : mesh.offsets_of(point))
                corner += glm::abs(transform_vector(anchor.bind, by)) * amounts[shape];
            corners[anchor.entity].push_back(corner);
        }
    }
    for (EntityPair& pair : pairs) {
        if (!corners[pair.expected].empty()) pair.reach = reach_around(corners[pair.expected], pair.reach);
    }
}

void measure_morph_levers(const MeshPoints& mesh, const Sampler& clip, std::span<Leverage> leverages) {
    if (mesh.shapes == 0) return;
    std::vector<double> scales(mesh.anchors.size(), 0);
    const Batch world = glance_at(clip);
    for (int look = 0; look < glances; ++look) {
        for (std::size_t i = 0; i < scales.size(); ++i) {
            const Anchor& anchor = mesh.anchors[i];
            const Affine matrix = anchor.entity == no_entity
                                      ? anchor.bind
                                      : product(world_in(world.rows(), anchor.entity, look), anchor.bind);
            for (int axis = 0; axis < 3; ++axis) scales[i] = std::max(scales[i], distance_between(matrix[axis], {}));
        }
    }
    std::vector<double> slopes;
    for (const Patch& patch : mesh.patches) {
        for (std::size_t shape = 0; shape < patch.surface->morphs.size(); ++shape)
            slopes.push_back(slope_of(*patch.surface, shape));
    }
    for (std::uint32_t point = 0; point < mesh.points.size(); ++point) {
        double length = 0;
        double scale = 0;
        for (const auto& [shape, by] : mesh.offsets_of(point)) length += distance_between(by, {}) * slopes[shape];
        for (const auto& [anchor, weight] : mesh.influences_of(point)) scale += scales[anchor] * std::abs(weight);
        double& lever = leverages[mesh.carrier_of(mesh.patch_of(point))].morphs;
        lever = std::max(lever, length * scale);
    }
}

}  // namespace animstep
