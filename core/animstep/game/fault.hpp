// The ways in which a game loop can be wrong.
#pragma once

#include <animstep/game/session.hpp>

namespace animstep {

/// One value of the state that depends on the frames.
struct ValueFault {
    std::string name;
    std::array<std::string, 2> values;
    std::array<std::string, 2> timings;
    std::string sentence;  ///< "x: 2.7 at 30 fps and 1.1 at 144 fps, after 10 s"
};

struct GameFault {
    Finding finding;
    std::int64_t step = 0;             ///< how many had run when it showed
    std::vector<std::string> timings;  ///< the names of the sessions that show it: two, where they disagree
    Pacing shown_by;                   ///< the frames that it takes to show
    bool may_follow = false;           ///< it could be only a result of a wrong state, or of wrong time
    std::vector<ValueFault> values;    ///< for `frame-dependent`, whose message is made from them
    std::string_view remedy;           ///< and from this
};

/// "frame 12 of steady 144 fps".
[[nodiscard]] std::string describe_frame(const Session& session, std::size_t frame);

[[nodiscard]] GameFault fault_in(const Session& session, std::size_t frame, const Check& check, std::string message);

/// "at 30 fps", or "with uneven frames".
[[nodiscard]] std::string under_timing(const Session& session);

/// Keeps one of each rule: the first, or of wrong states the one at the earliest step, with the values of all. Drops
/// those that only follow from another.
void keep_causes(std::vector<GameFault>& faults);

}  // namespace animstep
