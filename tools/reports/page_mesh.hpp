// A file's meshes for the review page, which deforms them itself.
#pragma once

#include <animstep/measure/surface_pairing.hpp>

#include "reports/suite_result.hpp"

namespace animstep::cli {

[[nodiscard]] std::shared_ptr<const PagePart> mesh_part(const MeshPoints& mesh);

/// Which point before is which after.
[[nodiscard]] std::shared_ptr<const PagePart> pairs_part(const SurfacePairing& pairing);

}  // namespace animstep::cli
