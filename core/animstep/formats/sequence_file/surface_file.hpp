// The meshes and skins of an input, as the golden that all its clips share.
#pragma once

#include <animstep/sequence/geometry.hpp>

namespace animstep {

inline constexpr std::int64_t surface_version = 2;

/// The meshes of one scene. Its entities are indices into `ids`.
struct StoredSurface {
    std::vector<std::string> ids;
    std::shared_ptr<const Geometry> geometry;  ///< null for a scene that can't hold meshes
    std::int64_t version = surface_version;
};

/// JSON with one vertex a line, and an entry for each of the clip's scenes. It leaves out colours.
[[nodiscard]] std::string write_surface_json(const Sequence& clip, std::string_view golden_of);

/// Throws Error for a damaged file.
[[nodiscard]] std::vector<StoredSurface> parse_surface_json(std::string bytes, const std::string& file);

/// Gives the scene those meshes. Returns false if it lacks an entity that they hang from.
bool attach_surface(const StoredSurface& stored, Sequence& scene);

}  // namespace animstep
