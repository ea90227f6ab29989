#include <animstep/base/trig.hpp>
#include <animstep/formats/keyed/euler.hpp>
#include <cstdint>

namespace animstep {
namespace {

double degrees_of(double y, double x) { return portable::atan2(y, x) * (180 / portable::pi); }

const std::array<portable::SinCos, 360>& whole_degrees() {
    static const auto table = [] {
        std::array<portable::SinCos, 360> made;
        for (int degrees = 0; degrees < 360; ++degrees) made[degrees] = portable::sincos_degrees(degrees);
        return made;
    }();
    return table;
}

/// Of half the angle. Most of the time that a capture takes to load goes here, so the nearest whole degree comes from a
/// table, which leaves three terms of each series.
[[gnu::always_inline]] inline portable::SinCos half_sincos(const std::array<portable::SinCos, 360>& table,
                                                           double degrees) {
    constexpr double lift = 360 << 20;  // whole turns, which make the angle positive
    const double half = degrees / 2;
    if (!(std::abs(half) < lift)) return portable::sincos_degrees(half);
    const auto nearest = static_cast<std::uint32_t>(half + (lift + 0.5));
    const auto [sin, cos] = table[nearest % 360];
    const double x = (half - (nearest - lift)) * (portable::pi / 180);
    const double square = x * x;
    const double rest_sin = x - x * square * (1.0 / 6 - square * (1.0 / 120));
    const double rest_cos = 1 - square * (0.5 - square * (1.0 / 24));
    return {sin * rest_cos + cos * rest_sin, cos * rest_cos - sin * rest_sin};
}

/// 1 if the axes follow each other as X, Y and Z do; otherwise -1.
double parity_of(const RotationOrder& order) { return order[1] == order[0] + 1 || order[2] == order[1] + 1 ? 1 : -1; }

}  // namespace

glm::dquat from_euler(const glm::dvec3& degrees, const RotationOrder& order) {
    const auto& table = whole_degrees();
    const auto [sx, cx] = half_sincos(table, degrees.x);
    const auto [sy, cy] = half_sincos(table, degrees.y);
    const auto [sz, cz] = half_sincos(table, degrees.z);
    // Every order gives the same eight products. Only the sign of each lane's second one differs.
    const double parity = parity_of(order);
    const auto sign = [&](int axis) { return axis == order[1] ? parity : -parity; };
    return {cx * cy * cz + parity * (sx * sy * sz), sx * cy * cz + sign(0) * (cx * sy * sz),
            cx * sy * cz + sign(1) * (sx * cy * sz), cx * cy * sz + sign(2) * (sx * sy * cz)};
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

}  // namespace animstep
