// Whether the same steps give the same state, however the frames fell.
#pragma once

#include <animstep/game/demands.hpp>
#include <animstep/game/fault.hpp>

namespace animstep {

/// A session's states against others'.
struct StatesJudged {
    std::optional<GameFault> fault;
    std::size_t compared = 0;
};

/// The first state seen after each number of steps. The sessions outlive it.
class StateBook {
public:
    /// A driven game's reference, which may be null, is taken first and whole.
    StateBook(std::span<const Session> sessions, const Session* reference, GameDemands demands);

    [[nodiscard]] StatesJudged judge(const Session& session) const;

private:
    struct Entry {
        std::int64_t step = 0;
        const Session* session = nullptr;
        const GameFrame* frame = nullptr;
    };

    GameDemands demands_;
    std::vector<Entry> entries_;  // by step
    ValueScales scales_;
};

/// Two sessions had the same frames, so they should be the same in all else.
[[nodiscard]] std::optional<GameFault> compare_repeat(const Session& first, const Session& second,
                                                      const GameDemands& demands);

}  // namespace animstep
