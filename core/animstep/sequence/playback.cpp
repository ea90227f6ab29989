#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/limits.hpp>
#include <animstep/sequence/playback.hpp>
#include <animstep/sequence/timeline.hpp>
#include <utility>

namespace animstep {

Playback::Playback(const Timing& timing, std::vector<Signal> signals, Crossing rule, Reverse reverse)
    : timing_(timing),
      end_(end_of(timing)),
      lap_(std::max(lap_length(timing), one_tick)),
      signals_(std::move(signals)),
      rule_(rule),
      reverse_(reverse) {
    if (timing.loop != Loop::once && timing.duration <= Time{}) {
        fail("a looping clip can't have length 0; give it a duration, or set loop: once");
    }
    if (timing.duration < Time{} || timing.laps.value_or(1) < 1)
        fail("a playback needs a duration of 0 or more, and at least one lap");
    if (std::ranges::any_of(signals_, [&](const Signal& each) { return each.partner >= signals_.size(); }))
        fail("a signal's `partner` is out of range; get the signals from signals_of");
    for (std::size_t i = 0; i < signals_.size(); ++i) marks_.push_back({signals_[i].time, i});
    for (std::size_t i = signals_.size(); timing.loop == Loop::pingpong && i-- > 0;) {
        const Signal& signal = signals_[i];
        const bool on_turn = signal.time == Time{} || signal.time == timing.duration;
        if (signal.role != SignalRole::point || !on_turn) marks_.push_back({lap_ - signal.time, signal.partner, true});
    }
}

Time Playback::time() const { return clip_time(timing_, position_); }

Time Playback::limited(Time position) const {
    if (abs(position) > milliseconds(limits::trace_days * 86'400'000)) {
        fail("playback would run past the limit of {} days", limits::trace_days);
    }
    if (timing_.loop != Loop::loop) position = std::max(position, Time{});
    return end_ ? std::min(position, *end_) : position;
}

std::span<const Fired> Playback::advance(Time delta) {
    fired_.clear();
    if (stopped_) return fired_;
    if (speed_.ticks != Time::per_second) delta = scaled(delta, speed_.ticks, Time::per_second);
    if (!outgoing_.empty()) fade_on(delta);
    const Time from = position_;
    const Time to = limited(from + delta);
    const int heading = to > from ? 1 : to < from ? -1 : 0;
    // Turning round on a range's very edge leaves the range without crossing anything.
    if (heading != 0 && heading != heading_) close_ranges_not_around({heading});
    if (delta < Time{}) {
        cross_backwards(from, to);
    } else if (!finished() || fresh_) {
        cross_forwards(from, to);
    }
    position_ = to;
    fresh_ = false;
    if (heading != 0) heading_ = heading;
    return fired_;
}

std::span<const Fired> Playback::seek(Time time) {
    fired_.clear();
    if (stopped_) return fired_;
    position_ = limited(time);
    fresh_ = false;
    heading_ = 0;
    close_ranges_not_around(one_tick);
    return fired_;
}

std::span<const Fired> Playback::stop() {
    fired_.clear();
    for (Playback& outgoing : std::exchange(outgoing_, {})) hear(outgoing.stop(), own_signals_);
    close_ranges_not_around({});
    stopped_ = true;
    return fired_;
}

std::span<const Fired> Playback::play(const Timing& timing, std::vector<Signal> signals, Time fade, CrossFade policy) {
    if (fade < Time{}) fail("a cross-fade can't have a negative length");
    Playback before = std::exchange(*this, Playback(timing, std::move(signals), rule_, reverse_));
    speed_ = std::exchange(before.speed_, speed_);
    adopt_signals(before);
    for (Playback& older : std::exchange(before.outgoing_, {})) hear(older.stop(), adopt_signals(older));
    if (fade == Time{} || policy == CrossFade::incoming) {
        hear(before.stop(), own_signals_);
    } else {
        fade_left_ = fade;
        outgoing_.push_back(std::move(before));
    }
    return fired_;
}

void Playback::fade_on(Time delta) {
    const Time part = std::min(abs(delta), fade_left_);
    hear(outgoing_[0].advance(delta < Time{} ? -part : part), own_signals_);
    fade_left_ -= part;
    if (fade_left_ > Time{}) return;
    hear(outgoing_[0].stop(), own_signals_);
    outgoing_.clear();
}

/// Passes on what another clip fired, whose signals start at `first_signal` here.
void Playback::hear(std::span<const Fired> fired, std::size_t first_signal) {
    for (const Fired& each : fired) fired_.emplace_back(each).signal += first_signal;
}

/// Returns where they start.
std::size_t Playback::adopt_signals(const Playback& other) {
    const std::size_t first = signals_.size();
    for (const Signal& signal : other.signals().first(other.own_signals_))
        signals_.emplace_back(signal).partner += first;
    return first;
}

std::vector<Fired> Playback::marks_within(Time first, Time last, std::int64_t first_lap) const {
    std::vector<Fired> found;
    if (marks_.empty() || last < first) return found;
    const bool once = timing_.loop == Loop::once;
    const std::int64_t last_lap = once ? 0 : floor_div(last, lap_);
    first_lap = once ? 0 : std::max<std::int64_t>(first_lap, timing_.loop == Loop::loop ? first_lap : 0);
    const std::int64_t laps = last_lap - first_lap - 1;
    if (laps > limits::laps || laps * std::ssize(marks_) > static_cast<std::int64_t>(limits::fired_events)) {
        fail("one advance covers {} laps; the limits are {} laps and {} events", laps, limits::laps,
             limits::fired_events);
    }
    for (std::int64_t lap = first_lap; lap <= last_lap; ++lap) {
        const Time start = lap_ * lap;
        const bool past_the_end = !once && timing_.laps && lap >= *timing_.laps;
        auto mark = std::ranges::lower_bound(marks_, first - start, {}, &Mark::offset);
        for (; mark != marks_.end() && start + mark->offset <= last; ++mark) {
            // The last lap of a ping-pong does arrive back at an event at 0.
            const bool arrives = timing_.loop == Loop::pingpong && signals_[mark->signal].role == SignalRole::point;
            if (!past_the_end || arrives) found.push_back({mark->signal, start + mark->offset, lap, mark->returning});
        }
    }
    return found;
}

void Playback::cross_forwards(Time from, Time to) {
    const bool with_from = includes_previous(rule_) || (fresh_ && rule_ == Crossing::to_inclusive);
    // A playhead that was put on a seam hasn't come by the end of the lap before.
    const std::int64_t first_lap = floor_div(from, lap_) - (heading_ == 0 ? 0 : 1);
    const Time first = with_from ? from : from + one_tick;
    for (const Fired& mark : marks_within(first, includes_now(rule_) ? to : to - one_tick, first_lap)) {
        fire(mark, rule_ == Crossing::closed && mark.position == from && heading_ > 0);
    }
}

void Playback::cross_backwards(Time from, Time to) {
    const bool silent = reverse_ == Reverse::silent;
    if (silent) to = std::max(to, from - lap_);  // a lap is enough to leave every range
    const Crossing rule = silent ? Crossing::to_inclusive : rule_;
    const Time first = includes_now(rule) ? to : to + one_tick;
    std::vector<Fired> passed = marks_within(first, from - one_tick, floor_div(to, lap_) - 1);
    if ((includes_previous(rule) && from != to) || (fresh_ && rule == Crossing::to_inclusive)) {
        for (const Fired& mark : marks_within(from, from, floor_div(from, lap_) - (heading_ == 0 ? 0 : 1))) {
            if (signals_[mark.signal].role == SignalRole::point) passed.push_back(mark);
        }
    }
    std::ranges::reverse(passed);
    for (Fired mark : passed) {
        mark.signal = signals_[mark.signal].partner;
        if (!silent || signals_[mark.signal].role == SignalRole::end) fire(mark, false);
    }
}

/// Ends each open range that doesn't hold the moment just after the playhead (or just before, for a negative tick).
/// With no tick, it ends them all.
void Playback::close_ranges_not_around(Time toward) {
    if (open_.empty()) return;
    const Time beside = limited(position_ + toward);
    Time here = time();
    Time there = clip_time(timing_, beside);
    // Across a loop's seam, the tick in question is the clip's last.
    if (timing_.loop == Loop::loop && abs(there - here) > one_tick) {
        here = timing_.duration;
        there = here - one_tick;
    }
    const Time low = std::min(here, there);
    // No range reaches across a seam or a turn: what lies on its other side is the same range on another pass.
    const bool on_joint = timing_.loop != Loop::once && position_.ticks % timing_.duration.ticks == 0;
    const bool leaves_pass = on_joint && (toward < Time{}) != (heading_ < 0);
    std::vector<std::size_t> ends;
    for (const std::size_t begin : open_) {
        const std::size_t end = signals_[begin].partner;
        if (leaves_pass || beside == position_ || low < signals_[begin].time || low >= signals_[end].time)
            ends.push_back(end);
    }
    std::ranges::sort(ends);
    for (const std::size_t end : ends) fire({end, position_, floor_div(position_, lap_)}, false);
}

/// `again` is for the rule that crosses a boundary twice, and so ends a range that it has already ended.
void Playback::fire(const Fired& fired, bool again) {
    const Signal& signal = signals_[fired.signal];
    if (signal.role == SignalRole::begin) open_.insert(fired.signal);
    if (signal.role == SignalRole::end && open_.erase(signal.partner) == 0 && !again) return;
    fired_.push_back(fired);
}

}  // namespace animstep
