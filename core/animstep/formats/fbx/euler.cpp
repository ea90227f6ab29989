#include <animstep/base/trig.hpp>
#include <animstep/formats/fbx/euler.hpp>

namespace animstep::fbx {
namespace {

double degrees_of(double y, double x) { return portable::atan2(y, x) * (180 / portable::pi); }

/// 1 if the axes follow each other as X, Y and Z do; otherwise -1.
double parity_of(const RotationOrder& order) { return (order[0] + 1) % 3 == order[1] ? 1 : -1; }

}  // namespace

glm::dquat from_euler(const glm::dvec3& degrees, const RotationOrder& order) {
    const auto half = [&](int axis) {
        return degrees[axis] == 0 ? portable::SinCos{} : portable::sincos_degrees(degrees[axis] / 2);
    };
    const auto [s0, c0] = half(order[0]);
    const auto [s1, c1] = half(order[1]);
    const auto [s2, c2] = half(order[2]);
    const double parity = parity_of(order);
    glm::dvec3 axis(0);
    axis[order[0]] = s0 * c1 * c2 - parity * c0 * s1 * s2;
    axis[order[1]] = c0 * s1 * c2 + parity * s0 * c1 * s2;
    axis[order[2]] = c0 * c1 * s2 - parity * s0 * s1 * c2;
    return {c0 * c1 * c2 + parity * s0 * s1 * s2, axis};
}

glm::dvec3 to_euler(const glm::dquat& turn, const RotationOrder& order) {
    const glm::dmat3 m = glm::mat3_cast(turn);
    const auto [i, j, k] = order;
    const double parity = parity_of(order);
    const double cosine = std::sqrt(m[i][i] * m[i][i] + m[i][j] * m[i][j]);
    const bool locked = cosine < 1e-7;  // the first and last axes coincide, and the last takes the whole turn
    glm::dvec3 degrees(0);
    degrees[i] = locked ? 0 : degrees_of(parity * m[j][k], m[k][k]);
    degrees[j] = degrees_of(-parity * m[i][k], cosine);
    degrees[k] = locked ? degrees_of(-parity * m[j][i], m[j][j]) : degrees_of(parity * m[i][j], m[i][i]);
    return degrees;
}

glm::dquat part_of(const glm::dquat& turn, double share) {
    const glm::dvec3 axis(turn.x, turn.y, turn.z);
    const double sine = glm::length(axis);
    if (share == 1 || sine == 0) return turn;
    const auto [sin, cos] = portable::sincos_degrees(share * degrees_of(sine, std::abs(turn.w)));
    return {cos, axis * ((turn.w < 0 ? -sin : sin) / sine)};
}

}  // namespace animstep::fbx
