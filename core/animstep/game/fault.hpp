// The ways in which a game loop can be wrong.
#pragma once

#include <animstep/game/session.hpp>

namespace animstep {

struct GameFault {
    Finding finding;
    std::int64_t step = 0;             ///< how many had run when it showed
    std::vector<std::string> timings;  ///< the names of the sessions that show it: two, where they disagree
    Pacing shown_by;                   ///< the frames that it takes to show
    bool may_follow = false;           ///< it could be only a result of a wrong state, or of wrong time
};

/// "frame 12 of steady 144 fps".
[[nodiscard]] std::string describe_frame(const Session& session, std::size_t frame);

[[nodiscard]] GameFault fault_in(const Session& session, std::size_t frame, const Check& check, std::string message);

/// Keeps one of each rule: the first, or of wrong states the one at the earliest step. Drops those that only follow
/// from another.
void keep_causes(std::vector<GameFault>& faults);

}  // namespace animstep
