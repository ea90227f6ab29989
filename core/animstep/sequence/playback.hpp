// A playhead with laps and open ranges, which fires each event once each time it passes.
#pragma once

#include <animstep/sequence/signal.hpp>
#include <set>

namespace animstep {

struct Fired {
    std::size_t signal = 0;  ///< an index into the playback's signals
    Time position;           ///< when it was due, as time played with laps unrolled
    std::int64_t lap = 0;
    bool returning = false;  ///< on a ping-pong's way back
};

/// Whose events fire while one clip fades into another.
enum class CrossFade : std::uint8_t {
    both,      ///< the outgoing clip plays on until the fade ends
    incoming,  ///< it falls silent as the fade starts
};

/// A playhead that fires each event once each time it passes: laps, the first advance and open ranges.
class Playback {
public:
    /// `signals` are as signals_of gives them. Throws Error for a loop of no length.
    Playback(const Timing& timing, std::vector<Signal> signals, Crossing rule = Crossing::to_inclusive,
             Reverse reverse = Reverse::silent);
    explicit Playback(const Sequence& sequence) : Playback(sequence.timing, signals_of(sequence)) {}

    /// Moves by `delta`, either way, and returns what fired. The result is good until the next move.
    std::span<const Fired> advance(Time delta);

    /// Fires nothing but the ends of the open ranges that it leaves.
    std::span<const Fired> seek(Time time);

    /// Scales later advances, of this clip and the next: 0 pauses, and a negative speed plays backwards.
    void set_speed(double speed) { speed_ = seconds(speed); }

    /// Fires the end of each open range. Nothing then moves or fires until `play`.
    std::span<const Fired> stop();

    /// Changes to another clip, at its time 0. The ranges of a clip that falls silent get their ends. `fade` runs at
    /// the playback's speed, and one that is still under way is cut short.
    std::span<const Fired> play(const Timing& timing, std::vector<Signal> signals, Time fade = {},
                                CrossFade policy = CrossFade::both);
    std::span<const Fired> play(const Sequence& next, Time fade = {}, CrossFade policy = CrossFade::both) {
        return play(next.timing, signals_of(next), fade, policy);
    }

    /// The clip's own time, for SequencePlayer::apply.
    [[nodiscard]] Time time() const;

    /// Time played, with laps unrolled.
    [[nodiscard]] Time position() const { return position_; }
    [[nodiscard]] bool finished() const { return stopped_ || (end_ && position_ >= *end_); }

    /// The clip's own, and after `play` those of the clips that it interrupted.
    [[nodiscard]] std::span<const Signal> signals() const { return signals_; }

private:
    /// A signal's place in a lap, going forwards.
    struct Mark {
        Time offset;
        std::size_t signal = 0;
        bool returning = false;
    };

    [[nodiscard]] Time limited(Time position) const;
    void fade_on(Time delta);
    void hear(std::span<const Fired> fired, std::size_t first_signal);
    std::size_t adopt_signals(const Playback& other);
    void cross_forwards(Time from, Time to);
    void cross_backwards(Time from, Time to);
    [[nodiscard]] std::vector<Fired> marks_within(Time first, Time last, std::int64_t first_lap) const;
    void close_ranges_not_around(Time toward);
    void fire(const Fired& fired, bool again);

    Timing timing_;
    std::optional<Time> end_;
    Time lap_;
    std::vector<Signal> signals_;
    Crossing rule_;
    Reverse reverse_;
    std::vector<Mark> marks_;

    Time position_;
    bool fresh_ = true;           // no move since the load
    int heading_ = 0;             // the sign of the last advance that moved; 0 after a load or a seek
    std::set<std::size_t> open_;  // the begin signal of each open range
    std::vector<Fired> fired_;

    Time speed_{Time::per_second};  // clip time in each second
    bool stopped_ = false;
    std::size_t own_signals_ = signals_.size();  // the outgoing clip's follow them
    std::vector<Playback> outgoing_;             // one during a cross-fade, else none
    Time fade_left_;
};

}  // namespace animstep
