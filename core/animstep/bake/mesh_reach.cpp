#include <animstep/bake/mesh_reach.hpp>
#include <animstep/measure/pose_error.hpp>
#include <animstep/sequence/deform.hpp>
#include <animstep/sequence/drivers.hpp>

namespace animstep {

namespace {

/// The most that each morph shape is called for.
std::vector<float> largest_amounts(const MeshPoints& mesh, const Sequence& clip) {
    std::vector<float> amounts(mesh.shapes);
    if (mesh.shapes == 0) return amounts;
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

std::vector<Bounds> MeshLoads::boxes(const MeshPoints& mesh, const Sequence& clip) {
    const std::vector<float> amounts = largest_amounts(mesh, clip);
    const std::scoped_lock lock(mutex_);
    for (const Known& each : known_) {
        if (each.mesh == &mesh && each.amounts == amounts && each.boxes.size() == clip.entities.size())
            return each.boxes;
    }
    std::vector<Bounds> found(clip.entities.size());
    for (std::uint32_t point = 0; point < mesh.points.size(); ++point) {
        for (const Influence& influence : mesh.influences_of(point)) {
            const Anchor& anchor = mesh.anchors[influence.joint];
            if (anchor.entity == no_entity) continue;
            const Vec3 place = transform_point(anchor.bind, mesh.points[point].position);
            Vec3 morphed(0);
            for (const auto& [shape, by] : mesh.offsets_of(point))
                morphed += glm::abs(transform_vector(anchor.bind, by)) * amounts[shape];
            found[anchor.entity].add(place - morphed);
            found[anchor.entity].add(place + morphed);
        }
    }
    if (known_.size() == 8) known_.pop_back();
    known_.push_back({&mesh, amounts, found});
    return found;
}

std::vector<double> morph_levers(const MeshPoints& mesh, const Sampler& clip) {
    std::vector<double> levers(clip.sequence().entities.size());
    if (mesh.shapes == 0) return levers;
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
        double& lever = levers[mesh.carrier_of(mesh.patch_of(point))];
        lever = std::max(lever, length * scale);
    }
    return levers;
}

}  // namespace animstep
