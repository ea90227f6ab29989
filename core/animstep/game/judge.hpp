// Holds one session to every rule, by what all of a game's sessions show.
#pragma once

#include <animstep/game/judder.hpp>
#include <animstep/game/variable_step.hpp>

namespace animstep {

struct SessionJudged {
    std::vector<GameFault> faults;
    std::optional<DeltaLimit> limit;  ///< that a variable-step game showed

    // How many frames each rule could be tried on.
    std::size_t states = 0;
    std::size_t easy = 0;
    std::size_t steady = 0;
};

/// The sessions outlive it.
class GameJudge {
public:
    /// For a driven game the last session is the reference. The states of one that doesn't repeat are left alone.
    GameJudge(std::span<const Session> sessions, const Capacity& capacity, GameDemands demands, bool is_driven,
              bool repeats);

    [[nodiscard]] SessionJudged judge(const Session& session) const;

private:
    Capacity capacity_;
    GameDemands demands_;
    std::optional<StateBook> book_;
    std::optional<ValueCurves> curves_;
    Strides strides_;
};

}  // namespace animstep
