// Meshes as earlier releases stored and drew them.
#pragma once

#include <animstep/formats/asset.hpp>
#include <animstep/formats/sequence_file/surface_file.hpp>
#include <optional>

namespace animstep::cli {

/// Gives meshes of version 1 what they could not have held, as the scene has it now.
void fill_in_old_surface(const Sequence& scene, StoredSurface& stored);

/// The clip as the first release drew it, with skeletons in place of Draco meshes. Nothing if it has none.
[[nodiscard]] std::optional<Sequence> without_draco(const Asset& asset, const Sequence& clip);

}  // namespace animstep::cli
