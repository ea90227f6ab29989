// Positions, rotations and scales, and the matrices made of them.
#pragma once

#include <array>
#include <cmath>
#include <glm/ext/matrix_float4x3.hpp>
#include <glm/ext/quaternion_double.hpp>
#include <glm/ext/quaternion_float.hpp>
#include <glm/ext/vector_double3.hpp>
#include <glm/ext/vector_float2.hpp>
#include <glm/ext/vector_float3.hpp>
#include <span>

namespace animstep {

using Vec2 = glm::vec2;
using Vec3 = glm::vec3;
using Quat = glm::quat;  // constructed as (w, x, y, z); files and lanes hold x, y, z, w

/// Columns 0 to 2 are the images of the axes, and column 3 is the position.
using Affine = glm::mat4x3;

/// Scales, then turns, then moves.
struct Transform {
    Vec3 position{0};
    Quat rotation{1, 0, 0, 0};
    Vec3 scale{1};

    friend bool operator==(const Transform&, const Transform&) = default;
};

/// Where each part of a transform starts among its ten lanes.
inline constexpr std::size_t position_lane = 0;
inline constexpr std::size_t rotation_lane = 3;
inline constexpr std::size_t scale_lane = 7;
inline constexpr std::size_t transform_lanes = 10;

/// Missing position lanes are 0, under seven lanes means no rotation, and under ten means unit scale.
/// The quaternion is normalised.
[[nodiscard]] Transform read_lanes(std::span<const float> lanes);
[[nodiscard]] std::array<float, transform_lanes> write_lanes(const Transform& transform);

[[nodiscard]] inline Quat quat_from(const float* xyzw) { return {xyzw[3], xyzw[0], xyzw[1], xyzw[2]}; }
[[nodiscard]] inline std::array<float, 4> lanes_of(const Quat& q) { return {q.x, q.y, q.z, q.w}; }

[[nodiscard]] inline double squared_length(const Quat& q) {
    return double{q.x} * q.x + double{q.y} * q.y + double{q.z} * q.z + double{q.w} * q.w;
}

/// Leaves alone a quaternion that is already unit to float precision, so normalising twice changes nothing.
/// Zero becomes no rotation.
[[nodiscard]] inline Quat normalised(const Quat& q) {
    const double squared = squared_length(q);
    if (std::abs(squared - 1) < 3e-7) return q;
    return squared == 0 ? Quat{1, 0, 0, 0} : Quat(glm::dquat(q) / std::sqrt(squared));
}

/// A turn about X (0), Y (1) or Z (2).
[[nodiscard]] glm::dquat about_axis(int axis, double degrees);

/// The short way round, in double precision. `amount` may lie outside 0 to 1.
[[nodiscard]] Quat slerp(const Quat& from, const Quat& to, double amount);

/// From 0 to 180.
[[nodiscard]] double degrees_between(const Quat& a, const Quat& b);

/// The turn from one angle to another the short way round, from -180 to 180.
[[nodiscard]] double short_turn(double from_degrees, double to_degrees);

[[nodiscard]] double distance_between(const Vec3& a, const Vec3& b);

[[nodiscard]] Vec3 transform_point(const Affine& matrix, const Vec3& point);

/// The transform nearest to a matrix. Shear is lost; a mirror goes into the X scale.
[[nodiscard]] Transform decompose(const Affine& matrix);

}  // namespace animstep
