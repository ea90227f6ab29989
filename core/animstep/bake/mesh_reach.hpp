// Turns a bound on the mesh into bounds on joints and morph weights, which a bake can work with.
#pragma once

#include <animstep/measure/surface_pairing.hpp>
#include <animstep/sequence/sampler.hpp>

namespace animstep {

/// Remembers what a character's clips share. Threads may share it.
class MeshLoads {
public:
    /// For each entity, in its own space, the box around the vertices that hang from it. A skinned vertex is a weighted
    /// mean of such places, so its error is at most that of the boxes' corners.
    [[nodiscard]] std::vector<Bounds> boxes(const MeshPoints& mesh, const Sequence& clip);

private:
    struct Known {
        const MeshPoints* mesh = nullptr;
        std::vector<float> amounts;
        std::vector<Bounds> boxes;
    };
    std::mutex mutex_;
    std::vector<Known> known_;
};

/// For each entity, how far its mesh can move if every morph weight is out by 1.
[[nodiscard]] std::vector<double> morph_levers(const MeshPoints& mesh, const Sampler& clip);

}  // namespace animstep
