#pragma once

#include <animstep/verify/session.hpp>

namespace animstep {

struct MovesFile {
    std::vector<Session> sessions;
    bool logged = false;  ///< some line says what fired
};

/// Reads JSON Lines. `clip` stands in where there is no `load`, or one with no `duration`; it may be null.
[[nodiscard]] MovesFile parse_moves(std::string bytes, const std::string& file,
                                    const std::shared_ptr<const Sequence>& clip);

/// With `spell_out`, each `load` holds the clip's length, loop mode and events, and no other part of it.
/// Otherwise it stands for the clip on the command line, rules included.
[[nodiscard]] std::string write_moves(std::span<const Session> sessions, bool spell_out);

/// Takes a player's answer to write_moves(sessions, true) into the sessions' logs. Throws Error unless it repeats the
/// moves.
void read_player_log(std::string bytes, const std::string& name, std::span<Session> sessions);

}  // namespace animstep
