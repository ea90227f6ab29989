// What a suite says about the user's own player and game: `player`, `game` and `stress`.
#pragma once

#include <animstep/events/stress.hpp>
#include <animstep/io/document.hpp>

#include "engines/adapters.hpp"

namespace animstep::cli {

struct EnginePlan {
    std::optional<Adapter> player;
    std::optional<Adapter> game;
    std::optional<StressOptions> stress;
};

/// From the top of a suite or one of its cases, over what `plan` has. Commands run in the suite's `folder`.
void read_engine_plan(const Node& map, const Path& folder, EnginePlan& plan);

/// As it could be typed in a shell.
[[nodiscard]] std::string command_of(const Adapter& adapter);

}  // namespace animstep::cli
