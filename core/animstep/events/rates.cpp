#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/events/rates.hpp>
#include <animstep/sequence/timeline.hpp>
#include <animstep/timestep/traces/generators.hpp>
#include <utility>

namespace animstep {

namespace {

/// A long clip's frames, with each quiet stretch between its landmarks taken in one move.
Script sparse_script(const std::shared_ptr<const Sequence>& clip, Rate rate, Time phase, std::int64_t frames) {
    std::set<std::int64_t> ends{1, frames};
    for (const Time mark : landmarks(*clip)) {
        for (const Time time : {mark, mark + lap_length(clip->timing)}) {
            const std::int64_t before = frame_at(rate, time + phase);
            for (std::int64_t end = before - 1; end <= before + 2; ++end)
                ends.insert(std::clamp<std::int64_t>(end, 1, frames));
        }
    }
    Script script{.clip = clip};
    Time wall;
    for (const std::int64_t end : ends) {
        const Time before = std::exchange(wall, frame_time(rate, end) - phase);
        script.moves.push_back({Move::Op::advance, wall - before, end - 1, wall});
    }
    return script;
}

Script dense_script(const std::shared_ptr<const Sequence>& clip, Rate rate, Time phase, std::int64_t frames,
                    const std::optional<ClockSpec>& clock) {
    std::vector<Time> deltas;
    for (; time_played(deltas, clock) <= length_to_check(clip->timing); frames += frames / 16 + 1) {
        if (frames > 5'000'000)
            fail_at(
                {clip->file},
                "the clip takes too many frames to try under a clock at every frame rate; give a --trace or --moves");
        deltas = steady_trace(rate, frames).deltas;
        deltas[0] -= phase;
    }
    return script_of(clip, deltas, "");
}

}  // namespace

Time length_to_check(const Timing& timing) {
    return timing.loop == Loop::once ? timing.duration : scaled(lap_length(timing), 2, 1);
}

std::vector<Rate> common_rates(const std::optional<Rate>& min_fps) {
    const Rate slowest = min_fps.value_or(usual_min_fps);
    std::vector<Rate> rates{slowest};
    for (const Rate rate :
         std::array<Rate, 11>{{{60}, {20}, {24}, {25}, {30}, {50}, {60000, 1001}, {90}, {120}, {144}, {240}}}) {
        if (rate.hz() > slowest.hz()) rates.insert(rate == Rate{60} ? rates.begin() : rates.end(), rate);
    }
    return rates;
}

Script steady_script(const std::shared_ptr<const Sequence>& clip, Rate rate, Time phase,
                     const std::optional<ClockSpec>& clock) {
    const std::int64_t frames = frame_at(rate, length_to_check(clip->timing) + phase) + 2;
    Script script = !clock && frames > 100'000 ? sparse_script(clip, rate, phase, frames)
                                               : dense_script(clip, rate, phase, frames, clock);
    script.description = fmt::format("at {} fps", trimmed_decimals(rate.hz(), 2));
    if (phase != Time{})
        script.description +=
            fmt::format(" after a first frame of {} ms", trimmed_decimals(script.moves[0].amount.milliseconds(), 2));
    return script;
}

Script on_event_script(const std::shared_ptr<const Sequence>& clip) {
    const std::vector<Time> marks = landmarks(*clip);
    std::vector<Time> deltas;
    Time position;
    for (int lap = 0; lap < (clip->timing.loop == Loop::once ? 1 : 2); ++lap) {
        for (const Time mark : marks) {
            const Time target = lap_length(clip->timing) * lap + mark;
            if (target > position) deltas.push_back(target - std::exchange(position, target));
        }
    }
    deltas.push_back(milliseconds(1));
    return script_of(clip, deltas, "with frames that land on each event");
}

std::vector<Time> landmarks(const Sequence& clip) {
    std::vector<Time> marks{clip.timing.duration, lap_length(clip.timing)};
    for (const Signal& signal : signals_of(clip)) {
        marks.push_back(signal.time);
        if (clip.timing.loop == Loop::pingpong) marks.push_back(lap_length(clip.timing) - signal.time);
    }
    std::ranges::sort(marks);
    marks.erase(std::unique(marks.begin(), marks.end()), marks.end());
    return marks;
}

}  // namespace animstep
