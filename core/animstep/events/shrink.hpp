// Makes the moves that show a fault as simple as they can be, whether a player or a game's loop was given them.
#pragma once

#include <animstep/events/script.hpp>
#include <functional>

namespace animstep {

/// A move without its place in a script. A game's frame is an advance.
struct BareMove {
    Move::Op op = Move::Op::advance;
    Time amount;
    std::uint32_t clip = 0;

    friend auto operator<=>(const BareMove&, const BareMove&) = default;
};
using BareMoves = std::vector<BareMove>;

struct ShrinkRules {
    std::size_t last_moves = 0;         ///< so many at the end, where the fault shows, are also changed one by one
    Time lap;                           ///< if playback repeats, an amount is tried with fewer laps in it
    std::optional<Time> longest_frame;  ///< a longer advance counts as several frames

    /// Adds the caller's own ideas to a round's candidates, or takes out those that it can't play.
    std::function<void(const BareMoves& best, std::vector<BareMoves>& candidates)> revise;
};

/// Works in rounds, since starting an engine costs more than many playbacks do.
class Shrinker {
public:
    Shrinker(BareMoves failing, ShrinkRules rules) : best_(std::move(failing)), rules_(std::move(rules)) {}

    /// Moves to try, with the best so far among them. There are none once a round has gained nothing.
    [[nodiscard]] std::vector<BareMoves> next_round();

    /// Takes moves that showed the fault, and returns whether they are the best so far.
    bool offer(const BareMoves& failing);

private:
    BareMoves best_;
    ShrinkRules rules_;
    bool gained_ = true;
    int rounds_left_ = 40;
};

}  // namespace animstep
