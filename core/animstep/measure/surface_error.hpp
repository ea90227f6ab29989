// How far apart two clips' meshes are, at all times.
#pragma once

#include <animstep/measure/pose_error.hpp>
#include <animstep/measure/surface_pairing.hpp>

namespace animstep {

/// The largest distance between two versions of a deformed vertex. An error's entity is the one that carries the mesh
/// in the expected clip, and `by_pair` has an entry for each of its mesh instances: exact for the worst and for each
/// that is over `tolerance`, and otherwise only known to be under it. With `frames`, it looks at just those times.
[[nodiscard]] ErrorProfile surface_error(const SurfacePairing& pairing, const Sampler& expected, const Sampler& actual,
                                         double tolerance, double noise, std::span<const Time> frames = {});

}  // namespace animstep
