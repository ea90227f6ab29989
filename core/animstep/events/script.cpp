#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/limits.hpp>
#include <animstep/base/text.hpp>
#include <animstep/events/phases.hpp>
#include <animstep/events/script.hpp>
#include <animstep/sequence/playback.hpp>
#include <animstep/sequence/timeline.hpp>
#include <animstep/timestep/simulate/frame_loop.hpp>
#include <animstep/timestep/traces/generators.hpp>
#include <animstep/timestep/traces/trace_stats.hpp>
#include <utility>

namespace animstep {
namespace {

constexpr std::size_t most_moves = 20'000'000;

void require_room(std::size_t moves) {
    if (moves > most_moves)
        fail("there are more frames or steps to check than the limit of {}; use a shorter trace or a lower --hz",
             most_moves);
}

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

/// Steady frames, of which the first is shorter by `phase`.
Script steady_script(const std::shared_ptr<const Sequence>& clip, Rate rate, Time phase,
                     const std::optional<ClockSpec>& clock) {
    const Time length = length_to_check(clip->timing);
    std::int64_t frames = frame_at(rate, length + phase) + 2;
    if (!clock && frames > 100'000) return sparse_script(clip, rate, phase, frames);
    std::vector<Time> deltas;
    for (; time_played(deltas, clock) <= length; frames += frames / 16 + 1) {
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

void add_move(Script& script, Move::Op op, Time amount, std::uint32_t line) {
    const Time before = script.moves.empty() ? Time{} : script.moves.back().wall;
    const Time wall = scaled(before + (op == Move::Op::advance ? abs(amount) : Time{}), 1, 1);
    script.moves.push_back({op, amount, std::ssize(script.moves), wall, line});
}

Script script_of(std::shared_ptr<const Sequence> clip, std::span<const Time> deltas, std::string description) {
    require_room(deltas.size());
    Script script{.clip = std::move(clip), .description = std::move(description)};
    script.moves.reserve(deltas.size());
    for (const Time delta : deltas) add_move(script, Move::Op::advance, delta);
    return script;
}

Script stepped(const Script& frames, const ClockSpec& clock) {
    Trace trace;
    for (const Move& move : frames.moves) {
        if (move.op == Move::Op::seek) continue;
        if (move.amount < Time{})
            fail_at({frames.file, move.line}, "a clock can't run backwards; leave out --clock and --hz");
        trace.deltas.push_back(move.amount);
    }
    Script steps{.clip = frames.clip, .description = frames.description, .file = frames.file};
    FrameLoop loop(trace, clock);
    for (Move move : frames.moves) {
        if (move.op == Move::Op::seek) {
            steps.moves.push_back(move);
            continue;
        }
        loop.next();
        const Frame& frame = loop.frame();
        require_room(steps.moves.size() + frame.steps);
        for (std::int64_t step = frame.total_steps - frame.steps; step < frame.total_steps; ++step) {
            move.amount = loop.step_time(step + 1) - loop.step_time(step);
            steps.moves.push_back(move);
        }
    }
    return steps;
}

Log play(const Script& script, Crossing rule, Reverse reverse) {
    Playback playback(script.clip->timing, signals_of(*script.clip), rule, reverse);
    Log log;
    for (std::size_t index = 0; index < script.moves.size(); ++index) {
        const Move& move = script.moves[index];
        for (const Fired& fired :
             move.op == Move::Op::seek ? playback.seek(move.amount) : playback.advance(move.amount)) {
            log.fired.push_back({index, playback.signals()[fired.signal].name});
        }
        if (log.fired.size() > limits::fired_events)
            fail("playback fires more than the limit of {} events", limits::fired_events);
    }
    return log;
}

Time time_played(std::span<const Time> deltas, const std::optional<ClockSpec>& clock) {
    if (!clock) return total_time(deltas);
    const Trace trace{{deltas.begin(), deltas.end()}};
    FrameLoop loop(trace, *clock);
    while (loop.next()) {
    }
    return loop.step_time(loop.frame().total_steps);
}

std::vector<Script> common_rate_scripts(const std::shared_ptr<const Sequence>& clip,
                                        const std::optional<ClockSpec>& clock) {
    constexpr std::array<Rate, 11> rates{
        {{60}, {20}, {24}, {25}, {30}, {50}, {60000, 1001}, {90}, {120}, {144}, {240}}};
    std::vector<Script> scripts;
    for (const Rate rate : rates) {
        scripts.push_back(steady_script(clip, rate, {}, clock));
        scripts.back().description = fmt::format("at {:.4g} fps", rate.hz());
    }
    constexpr Rate slowest{20};
    const Time frame = frame_time(slowest, 1);
    std::set<Time> phases;
    for (const Time boundary : worst_boundaries(*clip, frame, clock))
        phases.insert(frame * (floor_div(boundary - one_tick, frame) + 1) - boundary);
    for (const Time phase : phases) {
        scripts.push_back(steady_script(clip, slowest, phase, clock));
        scripts.back().description = fmt::format("at {} fps after a first frame of {} ms", slowest.numerator,
                                                 trimmed_decimals((frame - phase).milliseconds(), 2));
    }
    return scripts;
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
