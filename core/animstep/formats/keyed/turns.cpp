#include <animstep/base/trig.hpp>
#include <animstep/formats/keyed/turns.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>

namespace animstep {

Lanes unit_lanes(const Lanes& quaternion) {
    const double length = glm::length(quaternion);
    return length == 0 ? Lanes(0, 0, 0, 1) : quaternion / length;
}

Lanes arc_slerp(const Lanes& from, const Lanes& to, double amount) {
    const double radians = 2 * portable::atan2(glm::length(from - to), glm::length(from + to));
    const double sine = portable::sin(radians);
    if (sine < 1e-9) return from;
    return (from * portable::sin((1 - amount) * radians) + to * portable::sin(amount * radians)) / sine;
}

Lanes short_slerp(const Lanes& from, const Lanes& to, double amount) {
    return arc_slerp(from, glm::dot(from, to) < 0 ? -to : to, amount);
}

glm::dquat from_euler(const glm::dvec3& degrees, std::string_view product) {
    glm::dquat rotation(1, 0, 0, 0);
    for (const char axis : product) rotation = rotation * about_axis(axis - 'X', degrees[axis - 'X']);
    return rotation;
}

glm::dvec3 to_euler(const glm::dquat& rotation, std::string_view product) {
    const int i = product[0] - 'X';
    const int j = product[1] - 'X';
    const int k = product[2] - 'X';
    const double sign = (i + 1) % 3 == j ? 1 : -1;
    const glm::dmat3 m = glm::transpose(glm::mat3_cast(rotation));  // by row, then column
    const double cosine = std::sqrt(m[i][i] * m[i][i] + m[i][j] * m[i][j]);
    const bool locked = cosine < 1e-6;
    glm::dvec3 radians;
    radians[i] = locked ? portable::atan2(sign * m[k][j], m[j][j]) : portable::atan2(-sign * m[j][k], m[k][k]);
    radians[j] = portable::atan2(sign * m[i][k], cosine);
    radians[k] = locked ? 0 : portable::atan2(-sign * m[i][j], m[i][i]);
    return radians * (180 / portable::pi);
}

}  // namespace animstep
