#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/limits.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/diff/moments.hpp>
#include <animstep/events/due.hpp>
#include <animstep/sequence/timeline.hpp>
#include <tuple>
#include <utility>

namespace animstep {
namespace {

/// Where an event lies once on the unrolled timeline. A point has no length.
struct Place {
    Time low;
    Time high;
    std::int64_t lap = 0;
    bool returning = false;
};

/// Advances in a row that go one way.
struct Sweep {
    std::size_t first_move = 0;
    int direction = 1;
    Time from;
    Time to;
    std::vector<Time> travel;  // the distance gone after each move, were there no ends to stop at
    bool fresh = false;
    bool after_turn = false;

    [[nodiscard]] Time along(Time position) const { return (position - from) * direction; }
};

struct RangeState {
    std::optional<Place> open;
    bool unsure = false;  // a player that rounds may disagree about whether it is open
};

class Oracle {
public:
    Oracle(const Timing& timing, std::span<const Signal> signals, std::span<const Move> moves, Reverse reverse,
           std::optional<Time> slack)
        : timing_(timing),
          signals_(signals),
          moves_(moves),
          reverse_(reverse),
          slack_(slack),
          ranges_(signals.size()) {}

    std::vector<Due> run() {
        Time position;
        for (std::size_t next = 0; next < moves_.size(); ++sweeps_) {
            if (moves_[next].op == Move::Op::stop) {
                stop(next, position);
                break;
            }
            if (moves_[next].op == Move::Op::seek) {
                position = within_ends(moves_[next].amount);
                seek(next++, position);
                continue;
            }
            const Sweep sweep = gather(next, position);
            for (std::size_t signal = 0; signal < signals_.size(); ++signal) {
                if (signals_[signal].role != SignalRole::end) pass(sweep, signal);
            }
            next += sweep.travel.size();
            position = sweep.to;
        }
        std::ranges::stable_sort(due_, {}, [](const Due& due) {
            return std::tuple(due.move, due.position * due.direction, due.lap * due.direction);
        });
        return std::move(due_);
    }

private:
    [[nodiscard]] Time within_ends(Time position) const {
        if (timing_.loop != Loop::loop) position = std::max(position, Time{});
        return std::min(position, end_of(timing_).value_or(position));
    }

    [[nodiscard]] Sweep gather(std::size_t first, Time from) const {
        Sweep sweep{.first_move = first,
                    .direction = moves_[first].amount < Time{} ? -1 : 1,
                    .from = from,
                    .fresh = first == 0,
                    .after_turn = first > 0 && moves_[first - 1].op == Move::Op::advance};
        Time gone;
        for (const Move& move : moves_.subspan(first)) {
            if (move.op != Move::Op::advance || move.amount * sweep.direction < Time{}) break;
            sweep.travel.push_back(gone += abs(move.amount));
        }
        sweep.to = within_ends(from + gone * sweep.direction);
        return sweep;
    }

    /// Every place of a point or a range that touches the span, lowest first.
    [[nodiscard]] std::vector<Place> places(std::size_t index, Time low, Time high) const {
        const Signal& signal = signals_[index];
        const Time begin = signal.time;
        const Time end = signals_[signal.partner].time;
        std::vector<Place> found;
        const auto consider = [&](const Place& place) {
            if (place.high >= low && place.low <= high) found.push_back(place);
        };
        if (timing_.loop == Loop::once) {
            consider({begin, end});
            return found;
        }
        const Time lap = lap_length(timing_);
        const bool pingpong = timing_.loop == Loop::pingpong;
        const bool point = signal.role == SignalRole::point;
        if (floor_div(high - low, lap) > limits::laps)
            fail("playback covers more than the limit of {} laps", limits::laps);
        for (std::int64_t k = floor_div(low, lap) - 1; k <= floor_div(high, lap); ++k) {
            if (pingpong && k < 0) continue;
            if (timing_.laps && k >= *timing_.laps && !(pingpong && point && lap * k + begin == end_of(timing_)))
                continue;
            consider({lap * k + begin, lap * k + end, k});
            const bool on_turn = point && (begin == Time{} || begin == timing_.duration);
            if (pingpong && !on_turn) consider({lap * (k + 1) - end, lap * (k + 1) - begin, k, true});
        }
        return found;
    }

    void push(const Due& due) {
        if (due_.size() >= limits::fired_events)
            fail("playback fires more than the limit of {} events", limits::fired_events);
        due_.push_back(due);
    }

    /// `moved`: it takes some movement to fire, even if the sweep starts on it.
    void add(const Sweep& sweep, std::size_t signal, const Place& place, Time position, bool optional,
             bool moved = false) {
        const Time distance = std::max(sweep.along(position), moved ? one_tick : Time{});
        const Time slack = slack_.value_or(Time{});
        const auto first_to_reach = [&](Time goal) {
            const auto index =
                static_cast<std::size_t>(std::ranges::lower_bound(sweep.travel, goal) - sweep.travel.begin());
            return sweep.first_move + std::min(index, sweep.travel.size() - 1);
        };
        push({signal, position, place.lap, place.returning, first_to_reach(distance), first_to_reach(distance - slack),
              first_to_reach(distance + slack + one_tick), optional, sweeps_, sweep.direction});
    }

    [[nodiscard]] static bool crosses(const Sweep& sweep, const Place& place, Time position, bool counts_at_start) {
        const Time distance = sweep.along(position);
        if (distance == Time{}) return sweep.fresh && place.lap == 0 && counts_at_start;
        return distance > Time{} && distance <= sweep.along(sweep.to);
    }

    /// Whether rounding could decide if the sweep crosses this position at all.
    [[nodiscard]] bool is_doubtful(const Sweep& sweep, Time position) const {
        if (!slack_) return false;
        const Time distance = sweep.along(position);
        const bool by_start = !sweep.fresh && abs(distance) <= *slack_ && (distance != Time{} || sweep.after_turn);
        return by_start ||
               (abs(distance - sweep.travel.back()) <= *slack_ && (distance != Time{} || sweep.travel.back() > Time{}));
    }

    void pass(const Sweep& sweep, std::size_t signal) {
        const bool forwards = sweep.direction > 0;
        const bool point = signals_[signal].role == SignalRole::point;
        if (!point) leave_open_range(sweep, signal);
        if (!forwards && reverse_ == Reverse::silent) return;
        const Time slack = slack_.value_or(Time{});
        std::vector<Place> passed =
            places(signal, std::min(sweep.from, sweep.to) - slack, std::max(sweep.from, sweep.to) + slack);
        if (!forwards) std::ranges::reverse(passed);
        for (const Place& place : passed) {
            const Time entry = forwards ? place.low : place.high;
            const bool entered = crosses(sweep, place, entry, forwards || point);
            const bool doubtful = is_doubtful(sweep, entry);
            if (entered || doubtful) add(sweep, signal, place, entry, doubtful);
            if (point) continue;
            if (entered) ranges_[signal] = {place, false};
            if (doubtful) become_unsure(signal, sweep.first_move);
            if (entered) leave_open_range(sweep, signal, true);
        }
    }

    void leave_open_range(const Sweep& sweep, std::size_t signal, bool just_entered = false) {
        RangeState& range = ranges_[signal];
        if (!range.open) return;
        const Time exit = sweep.direction > 0 ? range.open->high : range.open->low;
        if (is_doubtful(sweep, exit)) become_unsure(signal, sweep.first_move);
        if (sweep.along(exit) > sweep.along(sweep.to) || (sweep.to == sweep.from && !just_entered)) return;
        add(sweep, signals_[signal].partner, *range.open, exit, range.unsure, !just_entered);
        range.open.reset();
    }

    /// From here on the player may end the range once more, or once less, than is due.
    void become_unsure(std::size_t signal, std::size_t move) {
        ranges_[signal].unsure = true;
        push({.signal = signals_[signal].partner,
              .move = move,
              .earliest = move,
              .latest = moves_.size(),
              .optional = true,
              .sweep = sweeps_,
              .direction = 0});
    }

    void seek(std::size_t move, Time target) {
        for (std::size_t signal = 0; signal < signals_.size(); ++signal) {
            RangeState& range = ranges_[signal];
            if (!range.open) continue;
            const Place left = *std::exchange(range.open, {});
            const Time slack = slack_.value_or(Time{});
            for (const Place& place : places(signal, target - slack, target + slack)) {
                if (place.low <= target && target < place.high) range.open = place;
                if (slack_ && std::min(abs(target - place.low), abs(target - place.high)) <= slack)
                    become_unsure(signal, move);
            }
            if (!range.open)
                push({signals_[signal].partner, target, left.lap, false, move, move, move, range.unsure, sweeps_, 0});
        }
    }

    void stop(std::size_t move, Time position) {
        for (std::size_t signal = 0; signal < signals_.size(); ++signal) {
            const RangeState& range = ranges_[signal];
            if (range.open)
                push({signals_[signal].partner, position, range.open->lap, false, move, move, move, range.unsure,
                      sweeps_, 0, true});
        }
    }

    Timing timing_;
    std::span<const Signal> signals_;
    std::span<const Move> moves_;
    Reverse reverse_;
    std::optional<Time> slack_;
    std::vector<RangeState> ranges_;  // by begin signal
    std::vector<Due> due_;
    std::size_t sweeps_ = 0;
};

}  // namespace

Time time_in_clip(const Timing& timing, const Due& due) {
    if (due.direction == 0) return clip_time(timing, due.position);
    const Time into_lap = due.position - lap_length(timing) * due.lap;
    return due.returning ? lap_length(timing) - into_lap : into_lap;
}

std::string describe_due(const Sequence& clip, const Due& due) {
    if (clip.name.empty() && clip.entities.empty()) return describe(due.position);
    return fmt::format("{} (frame {} of the clip)", describe(due.position),
                       frame_number(time_in_clip(clip.timing, due), clip.rate));
}

std::vector<Due> due_events(const Timing& timing, std::span<const Signal> signals, std::span<const Move> moves,
                            Reverse reverse, std::optional<Time> slack) {
    return Oracle(timing, signals, moves, reverse, slack).run();
}

}  // namespace animstep
