// The frames that a user's game loop is given, and what it says that it did with them.
#pragma once

#include <animstep/base/finding.hpp>
#include <array>
#include <functional>
#include <span>

namespace animstep {

/// A press, or the game's acting on one.
struct InputAt {
    std::size_t frame = 0;
    std::string name;
};

/// Frame times for one run of a game, from a fresh start.
struct Pacing {
    std::string name;  ///< "steady 144 fps", or a trace's file
    std::vector<Time> deltas;
    std::vector<InputAt> presses;  ///< in order
};

using Spot = std::array<double, 3>;

struct GameFrame {
    Time delta;
    std::int64_t steps = 0;
    std::int64_t total_steps = 0;  ///< these and all earlier ones
    std::optional<double> alpha;
    std::optional<Spot> drawn;
    std::string state;       ///< as state_values.hpp spells it; empty if there is none
    std::uint32_t line = 0;  ///< in a log
};

/// One run of a game, from a fresh start.
struct Session {
    std::string name;
    std::string file;  ///< the log, if it came from one
    Rate hz;           ///< for a variable-step game 60, as a unit to measure frames in
    bool is_variable = false;
    bool interpolates = true;  ///< false: it says that it has no alpha, and draws nothing between steps
    std::vector<GameFrame> frames;
    std::vector<std::string> inputs;  ///< that it takes
    std::vector<InputAt> presses;
    std::vector<InputAt> acts;

    [[nodiscard]] double steps_in(Time time) const { return time.seconds() * hz.hz(); }
};

/// Gives a session for each pacing, from one launch of the game.
using Game = std::function<std::vector<Session>(std::span<const Pacing>)>;

[[nodiscard]] inline Pacing pacing_of(const Session& session) {
    Pacing pacing{session.name, {}, session.presses};
    for (const GameFrame& frame : session.frames) pacing.deltas.push_back(frame.delta);
    return pacing;
}

}  // namespace animstep
