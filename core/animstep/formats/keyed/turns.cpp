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

}  // namespace animstep
