// The moves that show a flaw: made as few as can be, and told in a designer's words.
#pragma once

#include <animstep/machine/moves.hpp>
#include <functional>

namespace animstep::machines {

/// Drops what isn't needed, and shortens each wait. No frame grows past `longest_frame`.
[[nodiscard]] MachineMoves fewest_moves(MachineMoves moves, Time longest_frame,
                                        const std::function<bool(const MachineMoves&)>& shows);

/// "set Light; 0.3 s later set Bump". Empty if they only let time pass.
[[nodiscard]] std::string tell_moves(const MachineMoves& moves);

}  // namespace animstep::machines
