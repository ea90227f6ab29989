// Groups paired points by mesh, joint and place, so that most need not be posed one by one.
#pragma once

#include <animstep/measure/surface_pairing.hpp>

namespace animstep {

/// Reorders the pairs, and fills in the clusters and the links between anchors.
void make_clusters(SurfacePairing& pairing);

}  // namespace animstep
