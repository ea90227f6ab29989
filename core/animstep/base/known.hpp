// Findings and gaps that a team has seen. It is the one way in which a finding is kept from failing.
#pragma once

#include <animstep/base/verdict.hpp>
#include <span>

namespace animstep {

struct Known {
    /// It covers one finding of this check and subject, at about this time, and no worse than this.
    Finding like;

    /// As `known` and `accept` spell it: the subject is a pattern, and it covers any number of findings, anywhere.
    bool everywhere = false;
    bool hides = false;  ///< they are counted, and not shown
};

/// Makes notes of the findings and gaps that are known. Returns, for each of `known`, whether it covered any.
std::vector<bool> set_aside(std::span<const Known> known, Verdict& verdict);

}  // namespace animstep
