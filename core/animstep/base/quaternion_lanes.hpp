// Quaternions as tracks store them: runs of x, y, z, w.
#pragma once

#include <algorithm>
#include <animstep/base/transform.hpp>

namespace animstep {

[[nodiscard]] inline float quaternion_dot(const float* a, const float* b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

inline void normalise_each(std::span<float> lanes) {
    for (std::size_t at = 0; at < lanes.size(); at += 4)
        std::ranges::copy(lanes_of(normalised(quat_from(&lanes[at]))), &lanes[at]);
}

/// Negates quaternions so that each is on the same side as the one before.
inline void align_each(std::span<float> lanes) {
    for (std::size_t at = 4; at < lanes.size(); at += 4) {
        float* q = &lanes[at];
        if (quaternion_dot(q - 4, q) < 0) std::transform(q, q + 4, q, std::negate<>());
    }
}

}  // namespace animstep
