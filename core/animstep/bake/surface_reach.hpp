// Turns a bound on the mesh into bounds on joints and morph weights, which reduction can work with.
#pragma once

#include <animstep/measure/points.hpp>
#include <animstep/measure/pose_error.hpp>

namespace animstep {

/// Lengthens each entity's reach until the solid between its six points holds every vertex that hangs from it. A
/// skinned vertex is a weighted mean of such places, so its error is then at most the pose error.
void widen_to_mesh(const MeshPoints& mesh, const Sequence& clip, std::span<EntityPair> pairs);

/// For each entity, how far its mesh can move if every morph weight is out by 1.
[[nodiscard]] std::vector<double> morph_levers(const MeshPoints& mesh, const Sampler& clip);

}  // namespace animstep
