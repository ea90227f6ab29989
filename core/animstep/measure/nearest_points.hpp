// Pairs the points of two versions of a mesh by where they are and what moves them, never by their place in the file.
#pragma once

#include <animstep/measure/points.hpp>

namespace animstep {

struct PointPair {
    std::uint32_t expected = 0;
    std::uint32_t actual = 0;

    [[nodiscard]] std::uint32_t on(std::size_t side) const { return side == 0 ? expected : actual; }
    friend auto operator<=>(const PointPair&, const PointPair&) = default;
};

/// Where two points have to coincide.
enum class Space : std::uint8_t {
    stored,  ///< as the file has them, which a change of skin or bind matrices leaves alone
    boxed,   ///< the same within each side's own box, which undoes quantising
    placed,  ///< in the world at rest, which undoes whatever an optimiser made up for
};

/// Some of each side's points, and all that pairing them needs.
struct PairingInput {
    std::array<const MeshPoints*, 2> sides{};
    std::array<std::vector<std::uint32_t>, 2> points;
    std::span<const EntityId> match;
    double tolerance = 0;
};

struct NearestPoints {
    std::vector<PointPair> pairs;  ///< sorted; a point may be in several, as after welding or splitting
    bool whole = false;            ///< every point of both sides is in one, unless only slivers have it
    double blur = 0;               ///< about how far rounding and quantising have moved them, in the world
};

/// If some points have no partner, the mesh was remodelled, and only those that plainly stayed where they were are
/// paired.
[[nodiscard]] NearestPoints pair_nearest(const PairingInput& input, Space space);

/// How much of two points' weight is on different joints, from 0 to 1. `match` is empty for two points of one file.
[[nodiscard]] double weight_apart(const std::array<const MeshPoints*, 2>& sides, std::span<const EntityId> match,
                                  const PointPair& pair);

}  // namespace animstep
