// What animstep and the library that replaces a game's clock tell each other.
#pragma once

#include <cstdint>

namespace animstep::own_loop {

/// In the game's environment: the file that its stdout goes to, and a file of 64-bit words.
inline constexpr const char* output_variable = "ANIMSTEP_OUTPUT";
inline constexpr const char* frames_variable = "ANIMSTEP_FRAMES";

/// The places in that file. The library counts the frames in which the game read a clock or slept. Each frame's length
/// is in nanoseconds, and the library raises those that the game made longer by waiting.
enum Word : std::uint8_t { frames_timed, first_length };

}  // namespace animstep::own_loop
