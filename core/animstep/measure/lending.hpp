// Gives the meshes of a character to a clip that comes with its skeleton alone.
#pragma once

#include <animstep/measure/names.hpp>
#include <animstep/sequence/sequence.hpp>

namespace animstep {

/// The character's meshes, skinned to the clip's own entities. What hangs from a joint that the clip lacks is held at
/// rest by the nearest one above that it has. Null if the clip has fewer than half of the joints that the meshes need.
[[nodiscard]] std::shared_ptr<const Geometry> lend_meshes(const Sequence& character, const Sequence& clip,
                                                          const NameMap& map = {});

}  // namespace animstep
