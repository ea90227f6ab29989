#include <animstep/base/transform.hpp>
#include <animstep/base/trig.hpp>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>

namespace animstep {
namespace {

struct Arc {
    glm::dquat from;
    glm::dquat to;  // in the same hemisphere
    double radians = 0;
};

Arc short_arc(const Quat& from, const Quat& to) {
    const glm::dquat a = glm::normalize(glm::dquat(from));
    glm::dquat b = glm::normalize(glm::dquat(to));
    if (glm::dot(a, b) < 0) b = -b;
    // From the chords, which unlike the dot product keep their precision at small angles.
    return {a, b, 2 * portable::atan2(glm::length(a - b), glm::length(a + b))};
}

}  // namespace

Transform read_lanes(std::span<const float> lanes) {
    Transform transform;
    for (int i = 0; i < 3 && i < std::ssize(lanes); ++i) transform.position[i] = lanes[i];
    if (lanes.size() >= scale_lane) transform.rotation = normalised(quat_from(&lanes[rotation_lane]));
    if (lanes.size() >= transform_lanes) transform.scale = {lanes[7], lanes[8], lanes[9]};
    return transform;
}

std::array<float, transform_lanes> write_lanes(const Transform& transform) {
    const auto& [p, q, s] = transform;
    return {p.x, p.y, p.z, q.x, q.y, q.z, q.w, s.x, s.y, s.z};
}

glm::dquat about_axis(int axis, double degrees) {
    const auto [sin, cos] = portable::sincos_degrees(degrees / 2);
    return {cos, axis == 0 ? sin : 0, axis == 1 ? sin : 0, axis == 2 ? sin : 0};
}

Quat slerp(const Quat& from, const Quat& to, double amount) {
    const Arc arc = short_arc(from, to);
    if (arc.radians < 1e-9) return from;
    return Quat((arc.from * portable::sin((1 - amount) * arc.radians) + arc.to * portable::sin(amount * arc.radians)) /
                portable::sin(arc.radians));
}

double degrees_between(const Quat& a, const Quat& b) { return short_arc(a, b).radians * (360 / portable::pi); }

double short_turn(double from_degrees, double to_degrees) {
    const double turn = to_degrees - from_degrees;
    return turn - 360 * std::floor(turn / 360 + 0.5);
}

double distance_between(const Vec3& a, const Vec3& b) { return glm::length(glm::dvec3(a) - glm::dvec3(b)); }

Vec3 transform_point(const Affine& matrix, const Vec3& point) {
    return matrix[0] * point.x + matrix[1] * point.y + matrix[2] * point.z + matrix[3];
}

Transform decompose(const Affine& matrix) {
    glm::dmat3 axes(matrix[0], matrix[1], matrix[2]);
    glm::dvec3 scale(glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2]));
    if (glm::determinant(axes) < 0) scale.x = -scale.x;
    for (int i = 0; i < 3; ++i) {
        if (scale[i] != 0) axes[i] /= scale[i];
    }
    for (int i = 0; i < 3; ++i) {
        if (scale[i] == 0) axes[i] = glm::cross(axes[(i + 1) % 3], axes[(i + 2) % 3]);
    }
    return {matrix[3], normalised(Quat(glm::quat_cast(axes))), Vec3(scale)};
}

}  // namespace animstep
