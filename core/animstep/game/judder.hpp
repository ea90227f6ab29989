// Whether steady motion is drawn evenly.
#pragma once

#include <animstep/game/timekeeping.hpp>

namespace animstep {

/// How far the drawn thing moves in each step, where that is known, by the step's number.
using Strides = std::vector<std::optional<Spot>>;

/// From a session with one step a frame, in which a wrong blend is wrong by the same amount each time.
[[nodiscard]] Strides strides_of(const Session& reference);

/// If what is drawn stands still for the session's last second or more, while the state goes on changing.
[[nodiscard]] std::optional<std::int64_t> step_where_drawing_stops(const Session& reference);

/// Adds `judder`, and returns how many frames had motion steady enough to judge. With no strides, the speed is
/// estimated from the frames around each one, and more is forgiven.
std::size_t judge_judder(const Session& session, std::span<const Ease> ease, const Strides& strides,
                         std::vector<GameFault>& faults);

/// Adds `judder` for what stands still at one step a frame and shakes at other rates, as a player does on the screen if
/// the camera is a frame late.
void judge_shaking(const Session& session, std::span<const Ease> ease, const Strides& strides,
                   std::vector<GameFault>& faults);

}  // namespace animstep
