// Colours a mesh by how far each part of it is from where it was.
#pragma once

#include <animstep/diff/diff.hpp>

namespace animstep {

/// The clip after, with no tracks, and with its triangles coloured by their error in these poses: grey within the
/// tolerance, then from yellow to dark red at the clip's worst, and blue where they weren't compared.
[[nodiscard]] Sequence colored_by_error(const ClipDiff& diff, const Pose& before, const Pose& after);

}  // namespace animstep
