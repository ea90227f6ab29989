// Scripts and logs as JSON Lines.
#pragma once

#include <animstep/events/script.hpp>
#include <animstep/io/json.hpp>

namespace animstep {

struct MovesFile {
    std::vector<Script> scripts;
    std::vector<Log> logs;  ///< what the lines say of each script
    bool logged = false;    ///< some line says what fired
};

/// Reads JSON Lines. `clip` stands in where there is no `load`, and for a `load` or `play` with no `duration`; it may
/// be null.
[[nodiscard]] MovesFile parse_moves(std::string bytes, const std::string& file,
                                    const std::shared_ptr<const Sequence>& clip);

/// One line of a moves file. `spell_out` is as for write_moves.
[[nodiscard]] Json move_json(const Script& script, const Move& move, bool spell_out);

/// With `spell_out`, each `load` holds the clip's length, loop mode and events, and no other part of it.
/// Otherwise it stands for the clip on the command line, rules included.
[[nodiscard]] std::string write_moves(std::span<const Script> scripts, bool spell_out);

/// Reads a player's answer to write_moves(scripts, true). Throws Error unless it repeats the moves.
[[nodiscard]] std::vector<Log> read_player_log(std::string bytes, const std::string& name,
                                               std::span<const Script> scripts);

}  // namespace animstep
