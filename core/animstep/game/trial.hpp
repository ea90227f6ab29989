// Drives a game, or takes its recording, and judges it by every rule.
#pragma once

#include <animstep/base/verdict.hpp>
#include <animstep/game/timekeeping.hpp>

namespace animstep {

/// The findings are those of the faults.
struct GameVerdict : Verdict {
    std::vector<GameFault> faults;

    /// Keeps the causes among `found`.
    void set_faults(std::vector<GameFault> found);
};

struct Trial : GameVerdict {
    /// First those that the user gave; then, for a driven game, the probes, and last the reference.
    std::vector<Session> sessions;
    std::size_t shown = 0;  ///< how many have figures worth showing: the user's, or else the probes
    Capacity capacity;
    std::optional<Time> delta_cap;  ///< that a variable-step game showed
    std::vector<std::string> behaves_like;
    bool alike_throughout = true;  ///< false: those clocks match on the user's frames, and none does on the probes too
};

/// Plays the user's pacings, which may be none, and the probes. It takes a few launches, since each depends on what the
/// game answered before. The reference has at least `reference_steps`.
[[nodiscard]] Trial try_game(const Game& game, std::vector<Pacing> pacings, const GameDemands& demands = {},
                             std::int64_t reference_steps = 0);

/// What the sessions are too few or too gentle to show is listed as not checked.
[[nodiscard]] Trial judge_recording(std::vector<Session> sessions, const GameDemands& demands = {});

}  // namespace animstep
