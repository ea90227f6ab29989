// The frames that a user's game loop is given, and what it says that it did with them.
#pragma once

#include <animstep/base/finding.hpp>
#include <array>
#include <functional>
#include <span>

namespace animstep {

/// Frame times for one run of a game, from a fresh start.
struct Pacing {
    std::string name;  ///< "steady 144 fps", or a trace's file
    std::vector<Time> deltas;
};

using Spot = std::array<double, 3>;

struct GameFrame {
    Time delta;
    std::int64_t steps = 0;
    std::int64_t total_steps = 0;  ///< these and all earlier ones
    std::optional<double> alpha;
    std::optional<Spot> drawn;
    std::string state;       ///< spelled the same whenever it is the same; empty if there is none
    std::uint32_t line = 0;  ///< in a log
};

/// One run of a game, from a fresh start.
struct Session {
    std::string name;
    std::string file;  ///< the log, if it came from one
    Rate hz;
    bool interpolates = true;  ///< false: it says that it has no alpha, and draws nothing between steps
    std::vector<GameFrame> frames;

    [[nodiscard]] double steps_in(Time time) const { return time.seconds() * hz.hz(); }
};

/// Gives a session for each pacing, from one launch of the game.
using Game = std::function<std::vector<Session>(std::span<const Pacing>)>;

[[nodiscard]] inline Pacing pacing_of(const Session& session) {
    Pacing pacing{session.name};
    for (const GameFrame& frame : session.frames) pacing.deltas.push_back(frame.delta);
    return pacing;
}

}  // namespace animstep
