// Tells from a rig's size when its units or up axis look wrong.
#pragma once

#include <animstep/sequence/sequence.hpp>

namespace animstep {

/// Metres in one unit, if the clip is a skeleton whose size makes no sense in `metres_in_force`: a character is taken
/// to be from 5 cm to 15 m across.
[[nodiscard]] std::optional<double> suggested_units(const Sequence& clip, double metres_in_force);

/// The longest side of the box around the joints in the rest pose; 0 unless there are enough joints for a skeleton.
[[nodiscard]] double rig_size(const Sequence& clip);

/// Whether Y is taken for up although the skeleton's first pose is far longer along Z.
[[nodiscard]] bool seems_to_lie_down(const Sequence& clip);

/// Whether the rig would be a character's size in inches as well as in centimetres, so that neither can be suggested.
[[nodiscard]] bool may_be_in_inches(const Sequence& clip);

}  // namespace animstep
