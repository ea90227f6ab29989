// Four floats at once: a key's lanes, or one row at four times. Each lane gives the bits that a float would.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstring>

namespace animstep {

using Four = float __attribute__((vector_size(16)));

[[nodiscard]] inline Four four_at(const float* from) {
    Four lanes;
    std::memcpy(&lanes, from, sizeof lanes);
    return lanes;
}
inline void put_four(Four lanes, float* to) { std::memcpy(to, &lanes, sizeof lanes); }

[[nodiscard]] inline Four larger_lanes(Four a, Four b) { return a < b ? b : a; }
[[nodiscard]] inline Four lane_sizes(Four a) { return larger_lanes(a, -a); }
[[nodiscard]] inline Four lane_roots(Four a) {
    return Four{std::sqrt(a[0]), std::sqrt(a[1]), std::sqrt(a[2]), std::sqrt(a[3])};
}
[[nodiscard]] inline float most_of(Four a) { return std::max(std::max(a[0], a[2]), std::max(a[1], a[3])); }

[[nodiscard]] inline float four_dot(Four a, Four b) {
    const Four each = a * b;
    return (each[0] + each[2]) + (each[1] + each[3]);
}

[[nodiscard]] inline Four unit_four(Four a) { return a / std::sqrt(std::max(four_dot(a, a), 1e-30F)); }

/// The quaternion `q`, times the one that has `v` for its x, y and z and no w.
[[nodiscard]] inline Four times_vector(Four q, float x, float y, float z) {
    return Four{q[3], q[2], -q[1], -q[0]} * x + Four{-q[2], q[3], q[0], -q[1]} * y + Four{q[1], -q[0], q[3], -q[2]} * z;
}

}  // namespace animstep
