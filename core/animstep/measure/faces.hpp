// Which triangles, lines and points two versions of a mesh share, once their vertices are paired.
#pragma once

#include <animstep/measure/surface_pairing.hpp>
#include <functional>

namespace animstep {

/// Whether the two have as many vertices, and draw the same of them in the same order.
[[nodiscard]] bool has_same_faces(const Surface& a, const Surface& b);

/// Counts into each patch's fate what has no counterpart, or faces otherwise. It passes over whatever has a corner that
/// `is_left_out`, by its side and point.
void match_faces(SurfacePairing& pairing, std::span<const EntityId> match,
                 const std::function<bool(std::size_t, std::uint32_t)>& is_left_out);

}  // namespace animstep
