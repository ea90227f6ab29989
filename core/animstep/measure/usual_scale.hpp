// How large each entity is in a clip, which its rest pose may not say.
#pragma once

#include <animstep/sequence/sequence.hpp>

namespace animstep {

/// The world length of each entity's axes: as at rest, unless the clip never has it at that size. An entity that the
/// clip scales to nothing keeps its rest size, so that it stays too small to matter. It isn't nothing if its part of
/// the rig still has a bone longer than `visible`.
[[nodiscard]] std::vector<glm::dvec3> usual_scales(const Sequence& clip, double visible);

}  // namespace animstep
