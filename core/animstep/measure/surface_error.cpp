#include <animstep/measure/surface_error.hpp>
#include <animstep/sequence/deform.hpp>
#include <animstep/sequence/drivers.hpp>

namespace animstep {

namespace {

constexpr std::size_t stretches_in_chunk = 31;

/// One side's anchors and morph shapes, at a run of times.
class PosedMesh {
public:
    PosedMesh(const MeshPoints& mesh, const Sampler& sampler)
        : mesh_(&mesh), sampler_(&sampler), weight_tracks_(mesh.patches.size()) {
        if (mesh.shapes == 0) return;
        const Drivers drivers(sampler.sequence().tracks);
        for (std::size_t i = 0; i < mesh.patches.size(); ++i)
            weight_tracks_[i] = drivers.find(TrackKind::weights, mesh.carrier_of(mesh.patches[i]));
    }

    struct Scratch {
        Batch local;
        Batch world;
        Batch matrices;
        Batch amounts;
        Batch point;
    };

    void sample(std::vector<Time> times, Scratch& rows) const {
        for (Time& time : times) time = std::min(time, sampler_->sequence().timing.duration);
        sampler_->sample(times, rows.local);
        sampler_->compose(times, rows.local, rows.world);
        rows.point.resize(3, times.size());
        rows.matrices.resize(mesh_->anchors.size() * kernels::affine_rows, times.size());
        for (std::size_t i = 0; i < mesh_->anchors.size(); ++i) {
            const Anchor& anchor = mesh_->anchors[i];
            const Rows out = rows.matrices.rows(i * kernels::affine_rows);
            if (anchor.entity != no_entity)
                kernels::bind_rows(rows.world.rows(anchor.entity * kernels::affine_rows), anchor.bind, times.size(),
                                   out);
            for (int row = 0; anchor.entity == no_entity && row < 12; ++row)
                kernels::fill(anchor.bind[row / 3][row % 3], times.size(), out[row]);
        }
        rows.amounts.resize(mesh_->shapes, times.size());
        for (std::size_t i = 0; i < mesh_->patches.size(); ++i)
            sample_amounts(mesh_->patches[i], weight_tracks_[i], times.size(), rows);
    }

    /// Into `rows.point`.
    void pose(std::uint32_t point, std::size_t count, Scratch& rows) const {
        kernels::deform(mesh_->points[point].position, mesh_->offsets_of(point), rows.amounts.rows(),
                        mesh_->influences_of(point), rows.matrices.rows(), count, rows.point.rows());
    }

private:
    void sample_amounts(const Patch& patch, const Track* track, std::size_t count, Scratch& rows) const {
        if (patch.surface->morphs.empty()) return;
        const Sequence& clip = sampler_->sequence();
        std::vector<float> weights =
            track == nullptr ? clip.entities[mesh_->carrier_of(patch)].weights : std::vector<float>(track->lanes);
        for (std::size_t column = 0; column < count; ++column) {
            for (std::size_t lane = 0; track != nullptr && lane < track->lanes; ++lane)
                weights[lane] = rows.local.rows(sampler_->row_of(track - clip.tracks.data()))[lane][column];
            std::size_t shape = patch.first_shape;
            for (const float amount : morph_amounts(*patch.surface, weights))
                rows.amounts.rows()[shape++][column] = amount;
        }
    }

    const MeshPoints* mesh_;
    const Sampler* sampler_;
    std::vector<const Track*> weight_tracks_;  // by patch
};

/// Measures a run of stretches, and passes over each cluster that can't beat what has been found.
class SurfaceSweep {
public:
    SurfaceSweep(const SurfacePairing& pairing, const std::array<PosedMesh, 2>& meshes, double tolerance,
                 std::span<PoseError> by_instance)
        : pairing_(&pairing), meshes_(&meshes), tolerance_(static_cast<float>(tolerance)), by_instance_(by_instance) {
        for (const PoseError& error : by_instance) worst_ = std::max(worst_, error.distance);
    }

    void measure(std::span<const Stretch> stretches, std::span<StretchError> results) {
        times_ = probe_times(stretches, &starts_);
        for (std::size_t side = 0; side < 2; ++side) (*meshes_)[side].sample(times_, rows(side));
        errors_.resize(2, times_.size());
        for (std::size_t i = 0; i < stretches.size(); ++i) results[i] = {stretches[i]};
        bound_axes();
        std::vector<std::pair<float, const PointCluster*>> clusters;
        for (const PointCluster& cluster : pairing_->clusters) {
            const float bound = bound_of(cluster);
            if (bound > floor_of(cluster)) clusters.emplace_back(bound, &cluster);
        }
        std::ranges::sort(clusters, std::greater<>());
        for (const auto& [bound, cluster] : clusters) {
            if (bound > floor_of(*cluster)) measure_cluster(*cluster, results);
        }
    }

private:
    static PosedMesh::Scratch& rows(std::size_t side) {
        thread_local std::array<PosedMesh::Scratch, 2> scratch;
        return scratch[side];
    }

    /// Below this nothing that the cluster does can change the result.
    [[nodiscard]] float floor_of(const PointCluster& cluster) const {
        return std::max(by_instance_[cluster.instance].distance, std::min(worst_, tolerance_));
    }

    void clear_errors() {
        for (std::size_t row = 0; row < 2; ++row) kernels::fill(0, times_.size(), errors_.rows()[row]);
    }

    void raise_errors(ConstRows a, ConstRows b) {
        kernels::raise_to_distance(a, b, times_.size(), errors_.rows()[0], errors_.rows()[1]);
    }

    /// How far apart two vectors get, at any time in these stretches.
    float furthest(ConstRows a, ConstRows b) {
        clear_errors();
        raise_errors(a, b);
        float most = 0;
        for (const std::size_t start : starts_) most = std::max(most, errors_.rows()[1][start]);
        return most;
    }

    void bound_axes() {
        for (const auto& [ours, theirs] : pairing_->linked) {
            Vec3& apart = axes_.emplace_back();
            for (int axis = 0; axis < 3; ++axis)
                apart[axis] = furthest(rows(0).matrices.rows(ours * kernels::affine_rows + 3 * axis),
                                       rows(1).matrices.rows(theirs * kernels::affine_rows + 3 * axis));
        }
    }

    /// A skinned point is a weighted mean of where each joint would put it, and so is its error.
    float bound_of(const PointCluster& cluster) {
        if (cluster.links.empty()) return std::numeric_limits<float>::infinity();
        float most = 0;
        float weighted = 0;
        for (const auto& [link, weight] : cluster.links) {
            for (std::size_t side = 0; side < 2; ++side) {
                const Influence whole{pairing_->linked[link].on(side), 1};
                kernels::deform(cluster.centre, {}, {}, {&whole, 1}, rows(side).matrices.rows(), times_.size(),
                                rows(side).point.rows());
            }
            const float error =
                furthest(rows(0).point.rows(), rows(1).point.rows()) + glm::dot(axes_[link], cluster.half_size);
            most = std::max(most, error);
            weighted += weight * error;
        }
        return std::min(most, weighted);
    }

    void measure_cluster(const PointCluster& cluster, std::span<StretchError> results) {
        clear_errors();
        for (const PointPair& pair : pairing_->pairs_in(cluster)) {
            (*meshes_)[0].pose(pair.expected, times_.size(), rows(0));
            (*meshes_)[1].pose(pair.actual, times_.size(), rows(1));
            raise_errors(rows(0).point.rows(), rows(1).point.rows());
        }
        float* errors = errors_.rows()[0];
        std::transform(errors, errors + times_.size(), errors, [](float squared) { return std::sqrt(squared); });
        for (std::size_t i = 0; i < results.size(); ++i) {
            for (std::size_t k = 0; k < 3; ++k)
                results[i].errors[k] = std::max(results[i].errors[k], errors[starts_[i] + k]);
            results[i].bound = std::max(results[i].bound, errors_.rows()[1][starts_[i]]);
        }
        const auto column = static_cast<std::size_t>(std::max_element(errors, errors + times_.size()) - errors);
        keep_worse(by_instance_[cluster.instance],
                   {errors[column], by_instance_[cluster.instance].entity, times_[column]});
        worst_ = std::max(worst_, errors[column]);
    }

    const SurfacePairing* pairing_;
    const std::array<PosedMesh, 2>* meshes_;
    float tolerance_;
    std::span<PoseError> by_instance_;
    float worst_ = 0;
    std::vector<Time> times_;
    std::vector<std::size_t> starts_;
    std::vector<Vec3> axes_;  // by link: how far apart each axis of its two matrices gets
    Batch errors_;            // squared distances, and bounds
};

}  // namespace

ErrorProfile surface_error(const SurfacePairing& pairing, const Sampler& expected, const Sampler& actual,
                           double tolerance, double noise, std::span<const Time> frames) {
    const std::array meshes{PosedMesh(pairing.sides[0], expected), PosedMesh(pairing.sides[1], actual)};
    const StretchMeasure measure = [&](std::span<const Stretch> stretches, ErrorProfile& profile) {
        for (std::size_t i = profile.by_pair.size(); i < pairing.sides[0].geometry->instances.size(); ++i)
            profile.by_pair.push_back({0, pairing.sides[0].geometry->instances[i].entity});
        const std::size_t chunks_in_task = std::max<std::size_t>(2, stretches.size() / stretches_in_chunk / 16);
        measure_in_chunks(stretches, stretches_in_chunk, chunks_in_task, profile.by_pair, profile,
                          [&](auto run, auto results, auto by_instance) {
                              SurfaceSweep(pairing, meshes, tolerance, by_instance).measure(run, results);
                          });
    };
    return measure_closely(
        frames.empty() ? smooth_stretches(expected.sequence(), actual.sequence(), true) : instants_at(frames), measure,
        tolerance, noise, false);
}

}  // namespace animstep
