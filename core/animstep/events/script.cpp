#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/limits.hpp>
#include <animstep/events/script.hpp>
#include <animstep/timestep/simulate/frame_loop.hpp>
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

Script without_moves(const Script& script) {
    return {script.clip, {}, script.description, script.file, script.others, script.cross_fade};
}

}  // namespace

void add_move(Script& script, Move::Op op, Time amount, std::uint32_t line) {
    const Time before = script.moves.empty() ? Time{} : script.moves.back().wall;
    const Time wall = scaled(before + (op == Move::Op::advance ? abs(amount) : Time{}), 1, 1);
    script.moves.push_back({op, amount, std::ssize(script.moves), wall, line});
}

void add_play(Script& script, const std::shared_ptr<const Sequence>& clip, Time fade, std::uint32_t line) {
    add_move(script, Move::Op::play, fade, line);
    script.moves.back().clip = static_cast<std::uint32_t>(script.others.size());
    script.others.push_back(clip);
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
        if (move.op != Move::Op::advance) continue;
        if (move.amount < Time{})
            fail_at({frames.file, move.line}, "a clock can't run backwards; leave out --clock and --hz");
        trace.deltas.push_back(move.amount);
    }
    Script steps = without_moves(frames);
    FrameLoop loop(trace, clock);
    for (Move move : frames.moves) {
        if (move.op != Move::Op::advance) {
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

Script paced(const Script& script, Time longest) {
    Script result = without_moves(script);
    for (const Move& move : script.moves) {
        const Time frame = move.amount < Time{} ? -longest : longest;
        const std::int64_t whole =
            move.op == Move::Op::advance ? (abs(move.amount) - one_tick).ticks / longest.ticks : 0;
        require_room(result.moves.size() + whole);
        add_move(result, move.op, move.amount - frame * whole);
        result.moves.back().clip = move.clip;
        for (std::int64_t i = 0; i < whole; ++i) add_move(result, Move::Op::advance, frame);
    }
    return result;
}

std::span<const Fired> make_move(Playback& playback, const Script& script, const Move& move) {
    switch (move.op) {
        case Move::Op::advance:
            return playback.advance(move.amount);
        case Move::Op::seek:
            return playback.seek(move.amount);
        case Move::Op::play:
            return playback.play(*script.others[move.clip], move.amount, script.cross_fade.value_or(CrossFade::both));
        case Move::Op::stop:
            return playback.stop();
        case Move::Op::speed:
            playback.set_speed(move.amount.seconds());
    }
    return {};
}

Log play(const Script& script, Crossing rule, Reverse reverse) {
    Playback playback(script.clip->timing, signals_of(*script.clip), rule, reverse);
    Log log;
    for (std::size_t index = 0; index < script.moves.size(); ++index) {
        for (const Fired& fired : make_move(playback, script, script.moves[index]))
            log.fired.push_back({index, playback.signals()[fired.signal].name});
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

std::string describe(const Move& move) {
    const bool bare = move.op == Move::Op::stop || (move.op == Move::Op::play && move.amount == Time{});
    if (bare) return std::string(name_of(move.op, move_names));
    return fmt::format("{} {}{}", name_of(move.op, move_names), move.op == Move::Op::play ? "with a fade of " : "",
                       to_string(move.amount));
}

}  // namespace animstep
