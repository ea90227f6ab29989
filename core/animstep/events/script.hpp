// What a player is asked to do, and separately what it says that it did.
#pragma once

#include <animstep/base/text.hpp>
#include <animstep/sequence/playback.hpp>
#include <animstep/timestep/clock.hpp>

namespace animstep {

struct Move {
    enum class Op : std::uint8_t { advance, seek, speed, play, stop };

    Op op = Op::advance;
    Time amount;             ///< an advance's delta, a seek's target, a play's fade, or a speed as clip time a second
    std::int64_t frame = 0;  ///< from 0; under a clock, the steps of one frame share it
    Time wall;               ///< at the end of that frame
    std::uint32_t line = 0;  ///< in a moves file
    std::uint32_t clip = 0;  ///< of a play: an index into the script's `others`
    bool too_slow = false;   ///< its frame is longer than `min_fps` asks the rules to stand
};

inline constexpr std::array<Named<Move::Op>, 5> move_names{{{"advance", Move::Op::advance},
                                                            {"seek", Move::Op::seek},
                                                            {"speed", Move::Op::speed},
                                                            {"play", Move::Op::play},
                                                            {"stop", Move::Op::stop}}};

inline constexpr Time usual_speed{Time::per_second};

/// An event that a player fired.
struct Logged {
    std::size_t move = 0;
    std::string name;
};

/// One playback from time 0: what is loaded, and the moves to make.
struct Script {
    std::shared_ptr<const Sequence> clip;
    std::vector<Move> moves;
    std::string description;                              ///< "at 60 fps"
    std::string file;                                     ///< the moves file, if it came from one
    std::vector<std::shared_ptr<const Sequence>> others;  ///< the clips that it changes to
    std::optional<CrossFade> cross_fade;                  ///< if its load names a policy
};

/// What a player made of a script.
struct Log {
    std::vector<Logged> fired;
    std::optional<std::string> unsupported;  ///< why the player stopped early
    std::size_t moves_made = 0;              ///< before it did
    std::set<Move::Op> supports;             ///< as its answer to the load lists them
    std::optional<CrossFade> cross_fade;     ///< as that answer declares it
};

/// Every player has to advance and seek. The other moves go only to one that lists them.
[[nodiscard]] constexpr bool needs_support(Move::Op op) { return op != Move::Op::advance && op != Move::Op::seek; }

/// Appends a move as the next frame.
void add_move(Script& script, Move::Op op, Time amount, std::uint32_t line = 0);
void add_play(Script& script, const std::shared_ptr<const Sequence>& clip, Time fade, std::uint32_t line = 0);

/// A frame for each delta.
[[nodiscard]] Script script_of(std::shared_ptr<const Sequence> clip, std::span<const Time> deltas,
                               std::string description);

/// The steps that a clock makes of the script's frames. Throws Error for a negative advance.
[[nodiscard]] Script stepped(const Script& frames, const ClockSpec& clock);

/// With each longer advance cut into frames of `longest`, of which the first takes the remainder.
[[nodiscard]] Script paced(const Script& script, Time longest);

/// Makes one of the script's moves.
std::span<const Fired> make_move(Playback& playback, const Script& script, const Move& move);

/// Plays the moves under a crossing rule.
[[nodiscard]] Log play(const Script& script, Crossing rule, Reverse reverse);

/// How far these frames take a game: under a clock that drops time, or has long steps, less than their sum.
[[nodiscard]] Time time_played(std::span<const Time> deltas, const std::optional<ClockSpec>& clock);

/// "advance 0.5", "play with a fade of 0.2".
[[nodiscard]] std::string describe(const Move& move);

}  // namespace animstep
