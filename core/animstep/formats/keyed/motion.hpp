// Turns a value that an engine computes in its own way into keys that our sampler plays the same.
#pragma once

#include <animstep/sequence/track.hpp>
#include <functional>
#include <glm/ext/vector_double2.hpp>
#include <glm/ext/vector_double4.hpp>

namespace animstep {

/// Up to four numbers; a quaternion is x, y, z, w.
using Lanes = glm::dvec4;

struct Motion {
    std::vector<Time> breaks;       ///< where it may jump or turn a corner, in any order
    std::function<Lanes(Time)> at;  ///< at a jump, the value after it
};

/// Gives keys from 0 to `end` to a track that has its kind and lanes. Holds, lines and cubics come out exactly. Other
/// shapes are split into cubics that stay within 0.00002 (for a rotation, 0.001 degrees) plus float rounding.
void fit_keys(const Motion& motion, Time end, Rate rate, Track& track);

/// Adds a break at each jump of a motion that does nothing but jump, as a rounded one does. Returns false, and adds
/// none, if there are too many to be worth keys.
bool break_at_jumps(Motion& motion, Time end, Rate rate);

/// The height at `x` of the cubic Bézier with these control points.
[[nodiscard]] double bezier_height(const std::array<glm::dvec2, 4>& points, double x);

/// Adds a key to a text track, unless it would change nothing. Of keys at one time, or before 0, the last counts.
void hold_text(Track& track, Time time, std::string text);

}  // namespace animstep
