// What a search found: the moves or frames that show each fault.
#pragma once

#include <animstep/events/stress.hpp>
#include <animstep/io/json.hpp>

namespace animstep::cli {

/// "advance 0.37, advance 0": the last few moves.
[[nodiscard]] std::string moves_text(const Script& script);

/// "3 frames of 0.025 s".
[[nodiscard]] std::string frames_text(std::span<const Time> deltas);

[[nodiscard]] Json failure_json(const Failure& failure);

/// The names of those of speed, play and stop that are among `supports`, or of those that are not.
[[nodiscard]] std::vector<std::string> move_names_in(const std::set<Move::Op>& supports, bool listed);

}  // namespace animstep::cli
