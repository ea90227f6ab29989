// Rotations in double precision, as lanes.
#pragma once

#include <animstep/base/transform.hpp>
#include <animstep/formats/keyed/motion.hpp>

namespace animstep {

[[nodiscard]] inline Lanes to_lanes(const glm::dquat& q) { return {q.x, q.y, q.z, q.w}; }
[[nodiscard]] inline glm::dquat to_quat(const Lanes& lanes) { return {lanes.w, lanes.x, lanes.y, lanes.z}; }

/// Zero becomes no rotation.
[[nodiscard]] Lanes unit_lanes(const Lanes& quaternion);

/// Along the great circle between two unit quaternions, which may be the long way round.
[[nodiscard]] Lanes arc_slerp(const Lanes& from, const Lanes& to, double amount);
[[nodiscard]] Lanes short_slerp(const Lanes& from, const Lanes& to, double amount);

}  // namespace animstep
