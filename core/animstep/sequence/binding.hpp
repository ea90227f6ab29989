// Plays a clip that knows its joints only by their paths on the rig that has their rest pose.
#pragma once

#include <animstep/sequence/sequence.hpp>

namespace animstep {

/// The first entity of each is the root, and parents come before their children. The clip's others are found by their
/// names from there, and those that the rig lacks are added to it.
[[nodiscard]] Sequence bind_to_rig(Sequence clip, const Rig& rig);

}  // namespace animstep
