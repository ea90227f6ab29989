// Where frames have to fall for a timing rule to break, so that a few playbacks stand for every phase.
#pragma once

#include <animstep/sequence/sequence.hpp>
#include <animstep/timestep/clock.hpp>

namespace animstep {

/// Times, as played, at which a frame of this length should end to put one of the clip's rules at its worst. None for a
/// rule that holds at every phase. Steady frames that are shorter can only do better.
[[nodiscard]] std::vector<Time> worst_boundaries(const Sequence& clip, Time frame,
                                                 const std::optional<ClockSpec>& clock);

}  // namespace animstep
