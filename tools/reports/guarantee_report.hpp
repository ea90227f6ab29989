// The lowest frame rate at which rules hold, in words.
#pragma once

#include <animstep/events/guarantee.hpp>

namespace animstep::cli {

/// "the rules hold at 25 fps and above; {seen: hitbox, by: frame} needs that".
[[nodiscard]] inline std::string guarantee_sentence(const Guarantee& guarantee) {
    if (!guarantee.fps) return "no frame rate is enough for " + guarantee.rule;
    if (*guarantee.fps == 0) return "the rules hold at any frame rate";
    return "the rules hold at every phase at " + trimmed_decimals(*guarantee.fps, 2) + " fps and above; " +
           guarantee.rule + " needs that";
}

}  // namespace animstep::cli
