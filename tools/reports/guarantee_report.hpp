// The lowest frame rate at which rules hold, in words.
#pragma once

#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/events/guarantee.hpp>

namespace animstep::cli {

/// The guarantee takes it that events fire when they are due. Where the findings show otherwise, there is none.
[[nodiscard]] inline Guarantee upheld(Guarantee guarantee, std::span<const Finding> findings) {
    const auto is_of_firing = [](const Finding& each) { return each.check.about == About::event; };
    const auto is_of_rule = [](const Finding& each) { return each.check.about == About::rule; };
    if (std::ranges::any_of(findings, is_of_firing) ||
        (guarantee.fps == 0 && std::ranges::any_of(findings, is_of_rule)))
        return {.fps = std::nullopt};
    return guarantee;
}

/// "the rules hold at every phase at 25 fps and above; {seen: hitbox, by: frame} needs that". Empty if there is no
/// guarantee to speak of.
[[nodiscard]] inline std::string guarantee_sentence(const Guarantee& guarantee, bool is_broken) {
    if (!guarantee.fps) return guarantee.rule.empty() ? "" : "no frame rate is enough for " + guarantee.rule;
    if (*guarantee.fps == 0) return "the rules hold at any frame rate";
    const std::string rate = trimmed_decimals(*guarantee.fps, 2);
    return is_broken ? guarantee.rule + " needs a steady " + rate + " fps and above"
                     : "the rules hold at every phase at " + rate + " fps and above; " + guarantee.rule + " needs that";
}

}  // namespace animstep::cli
