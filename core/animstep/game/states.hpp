// Whether the same steps give the same state, however the frames fell.
#pragma once

#include <animstep/game/fault.hpp>
#include <unordered_map>

namespace animstep {

/// The first state seen after each number of steps. The sessions that it remembers outlive it.
class StateBook {
public:
    /// The session's first state that differs from the book's.
    [[nodiscard]] std::optional<GameFault> compare(const Session& session) const;

    /// As `compare`, and it remembers the rest.
    std::optional<GameFault> add(const Session& session);

    /// How many states were held against another session's.
    [[nodiscard]] std::size_t compared() const { return compared_; }

    /// Whether any two of them differ. If none does, they say nothing about the game.
    [[nodiscard]] bool varies() const { return varies_; }
    [[nodiscard]] bool empty() const { return entries_.empty(); }

private:
    struct Entry {
        const Session* session = nullptr;
        std::size_t frame = 0;

        [[nodiscard]] const std::string& state() const { return session->frames[frame].state; }
    };

    static GameFault disagreement(const Entry& known, const Entry& other);

    std::unordered_map<std::int64_t, Entry> entries_;
    std::size_t compared_ = 0;
    bool varies_ = false;
};

/// Two sessions had the same frames, so they should be the same in all else.
[[nodiscard]] std::optional<GameFault> compare_repeat(const Session& first, const Session& second);

}  // namespace animstep
