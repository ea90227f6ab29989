// Runs a user's engine or game through its adapter.
#pragma once

#include <animstep/events/check.hpp>
#include <animstep/game/session.hpp>
#include <animstep/io/files.hpp>

namespace animstep::cli {

/// A program that gets JSON lines on its stdin and answers on its stdout, or through the files that `{moves}` and
/// `{log}` among its words stand for.
struct Adapter {
    std::vector<std::string> words;
    Time timeout = milliseconds(30'000);  ///< for each launch
    Path folder;                          ///< to run in; empty for this one
};

[[nodiscard]] Player external_player(const Adapter& adapter);
[[nodiscard]] Game external_game(const Adapter& adapter);

}  // namespace animstep::cli
