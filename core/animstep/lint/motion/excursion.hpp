// A leap off a joint's path and the leap back, found by a method that other such leaps nearby can't mislead.
#pragma once

#include <animstep/lint/motion/sampled_clip.hpp>

namespace animstep {

struct Excursion {
    std::size_t from = 0;  ///< the first frame that is off the path
    std::size_t to = 0;    ///< and the last
    double size = 0;
    double score = 0;  ///< the size, in margins; over 1
};

/// Those of more than `least` that last up to `longest` frames, in order.
[[nodiscard]] std::vector<Excursion> excursions_in(const JointCurve& curve, double least, std::size_t longest);

}  // namespace animstep
