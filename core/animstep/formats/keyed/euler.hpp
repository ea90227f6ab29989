// Euler angles in degrees, in any rotation order.
#pragma once

#include <animstep/base/transform.hpp>
#include <glm/gtc/quaternion.hpp>

namespace animstep {

/// The axes in the order that they are turned about.
using RotationOrder = std::array<int, 3>;

/// XYZ, XZY, YZX, YXZ, ZXY and ZYX, as FBX and Unity number them. FBX's last, "spheric XYZ", poses as XYZ does.
inline constexpr std::array<RotationOrder, 7> rotation_orders{
    {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}, {0, 1, 2}}};

inline constexpr glm::dquat no_turn{1, 0, 0, 0};

[[nodiscard]] glm::dquat from_euler(const glm::dvec3& degrees, const RotationOrder& order = rotation_orders[0]);

/// The angles whose middle one is within 90 degrees of 0.
[[nodiscard]] glm::dvec3 to_euler(const glm::dquat& turn, const RotationOrder& order);

/// That share of a turn, the short way round.
[[nodiscard]] glm::dquat part_of(const glm::dquat& turn, double share);

}  // namespace animstep
