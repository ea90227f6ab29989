// Whether each press acts once, however many steps its frame runs.
#pragma once

#include <animstep/game/fault.hpp>

namespace animstep {

/// `reference` had the same presses at one step a frame, and tells which of them the game takes at all, as it may not
/// take a jump in the air. With none, a press is lost only if its frame ran no step.
void judge_inputs(const Session& session, const Session* reference, std::vector<GameFault>& faults);

}  // namespace animstep
