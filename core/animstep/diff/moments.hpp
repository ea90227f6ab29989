// Times in messages, each with its frame beside it.
#pragma once

#include <animstep/base/time.hpp>

namespace animstep {

/// "7", or "7.5" between frames.
[[nodiscard]] std::string frame_number(Time time, Rate rate);

/// "1 frame", "2.5 frames".
[[nodiscard]] std::string describe_frames(Time length, Rate rate);

/// "0.2333 s (frame 7)"
[[nodiscard]] std::string describe_moment(Time time, Rate rate);

/// "from 0.5 s to 0.6 s (frame 15 to 18)"
[[nodiscard]] std::string describe_from_to(Time from, Time to, Rate rate);

}  // namespace animstep
