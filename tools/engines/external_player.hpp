// Plays scripts through a user's engine.
#pragma once

#include <animstep/events/check.hpp>

namespace animstep::cli {

/// A player that runs an adapter: moves on its stdin and the log on its stdout, or through the files that `{moves}`
/// and `{log}` in the command stand for.
[[nodiscard]] Player external_player(std::string_view command, Time timeout);

}  // namespace animstep::cli
