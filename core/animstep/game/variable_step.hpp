// Whether a game that runs one step a frame plays the same at every frame rate.
#pragma once

#include <animstep/game/states.hpp>
#include <animstep/game/value_curves.hpp>

namespace animstep {

/// Without `min_fps`, a variable-step game may lose time on frames that are longer than this.
inline constexpr Time usual_slowest_frame{Time::per_second / 30};

struct CurvesJudged : StatesJudged {
    std::optional<DeltaLimit> limit;  ///< the one with which the session lies on the curves, if it needs one
};

/// The fault is `frame-dependent`, or `time-drift` if the game only loses time.
[[nodiscard]] CurvesJudged judge_variable_step(const ValueCurves& curves, const Session& session,
                                               const GameDemands& demands);

}  // namespace animstep
