// What a player is asked to do, and separately what it says that it did.
#pragma once

#include <animstep/sequence/signal.hpp>
#include <animstep/timestep/clock.hpp>

namespace animstep {

struct Move {
    enum class Op : std::uint8_t { advance, seek };

    Op op = Op::advance;
    Time amount;             ///< an advance's delta, or a seek's target
    std::int64_t frame = 0;  ///< from 0; under a clock, the steps of one frame share it
    Time wall;               ///< at the end of that frame
    std::uint32_t line = 0;  ///< in a moves file
};

/// An event that a player fired.
struct Logged {
    std::size_t move = 0;
    std::string name;
};

/// One playback from time 0: what is loaded, and the moves to make.
struct Script {
    std::shared_ptr<const Sequence> clip;
    std::vector<Move> moves;
    std::string description;  ///< "at 60 fps"
    std::string file;         ///< the moves file, if it came from one
};

/// What a player made of a script.
struct Log {
    std::vector<Logged> fired;
    std::optional<std::string> unsupported;  ///< why the player stopped early
    std::size_t moves_made = 0;              ///< before it did
};

/// Appends a move as the next frame.
void add_move(Script& script, Move::Op op, Time amount, std::uint32_t line = 0);

/// A frame for each delta.
[[nodiscard]] Script script_of(std::shared_ptr<const Sequence> clip, std::span<const Time> deltas,
                               std::string description);

/// The steps that a clock makes of the script's frames. Throws Error for a negative advance.
[[nodiscard]] Script stepped(const Script& frames, const ClockSpec& clock);

/// Plays the moves under a crossing rule.
[[nodiscard]] Log play(const Script& script, Crossing rule, Reverse reverse);

/// To the end, or twice round a loop, so that a seam and what follows it are both seen.
[[nodiscard]] Time length_to_check(const Timing& timing);

/// What `check` tries when it is given nothing: the common frame rates, 60 first, and then the slowest of them at each
/// phase that could break a rule.
[[nodiscard]] std::vector<Script> common_rate_scripts(const std::shared_ptr<const Sequence>& clip,
                                                      const std::optional<ClockSpec>& clock);

/// How far these frames take a game: under a clock that drops time, or has long steps, less than their sum.
[[nodiscard]] Time time_played(std::span<const Time> deltas, const std::optional<ClockSpec>& clock);

/// Frames that end exactly on each event, and on each seam, for as long.
[[nodiscard]] Script on_event_script(const std::shared_ptr<const Sequence>& clip);

/// The times within a lap at which playback passes an event, a seam or a turn, rising.
[[nodiscard]] std::vector<Time> landmarks(const Sequence& clip);

}  // namespace animstep
