#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/limits.hpp>
#include <animstep/events/due_in_script.hpp>

namespace animstep {

namespace {

/// One clip's run, from its load or play until it falls silent.
struct ClipRun {
    const Sequence* clip = nullptr;
    std::size_t starts = 0;
    std::vector<Move> moves;           // in its own time
    std::vector<std::size_t> origins;  // the script's move that each comes from
    bool silent = false;

    std::optional<std::size_t> left;  // the move that interrupted it
    std::size_t earliest_end = 0;     // the moves in which a real player may end its ranges
    std::size_t latest_end = 0;
    bool may_play_on = false;  // the script ends within rounding of where its fade does

    void add(Move::Op op, Time amount, std::size_t origin) {
        if (silent) return;
        moves.push_back({op, amount});
        origins.push_back(origin);
        silent = op == Move::Op::stop;
    }
};

/// The script's moves, with each advance in clip time.
std::vector<Move> at_speed(std::vector<Move> moves) {
    Time speed = usual_speed;
    for (Move& move : moves) {
        if (move.op == Move::Op::speed) speed = move.amount;
        if (move.op == Move::Op::advance) move.amount = scaled(move.amount, speed.ticks, usual_speed.ticks);
    }
    return moves;
}

bool interrupts(const Move& move) { return move.op == Move::Op::play || move.op == Move::Op::stop; }

/// Engines that act on a change at their next update end a range there.
std::size_t next_advance(std::span<const Move> moves, std::size_t move) {
    while (move + 1 < moves.size() && moves[++move].op != Move::Op::advance) {
    }
    return move;
}

/// Takes a run from the move that interrupts it to its end.
void fade_out(ClipRun& run, std::span<const Move> moves, std::size_t move, CrossFade policy, Time slack) {
    const Time fade = moves[move].op == Move::Op::play ? moves[move].amount : Time{};
    run.left = move;
    std::optional<std::size_t> earliest;
    if (fade == Time{} || policy == CrossFade::incoming) run.add(Move::Op::stop, {}, *(earliest = move));
    Time gone;
    bool over = fade == Time{};
    while (!over && move + 1 < moves.size()) {
        const Move& next = moves[++move];
        if (next.op == Move::Op::advance) {
            const Time part = std::min(abs(next.amount), fade - gone);
            run.add(Move::Op::advance, next.amount < Time{} ? -part : part, move);
            gone += abs(next.amount);
        }
        if (!earliest && (interrupts(next) || gone >= fade - slack)) earliest = move;
        if (interrupts(next) || gone >= fade) run.add(Move::Op::stop, {}, move);
        over = interrupts(next) || gone >= fade + slack;
    }
    run.may_play_on = !over && earliest && policy == CrossFade::both;
    if (run.may_play_on) run.add(Move::Op::stop, {}, move);
    run.earliest_end = earliest.value_or(move);
    run.latest_end = next_advance(moves, move);
}

ClipRun clip_run_from(const Sequence& clip, std::span<const Move> moves, std::size_t first, CrossFade policy,
                      Time slack) {
    ClipRun run{&clip, first == 0 ? 0 : first - 1};
    for (std::size_t move = first; move < moves.size() && !run.left; ++move) {
        if (interrupts(moves[move])) fade_out(run, moves, move, policy, slack);
        if (!needs_support(moves[move].op)) run.add(moves[move].op, moves[move].amount, move);
    }
    return run;
}

/// A real player may start a clip as it is told to, or not until time passes.
void allow_for_start(const ClipRun& run, std::span<const Signal> signals, std::vector<Due>& dues) {
    const bool moves_on = std::ranges::any_of(run.moves, [](const Move& move) { return move.amount != Time{}; });
    for (Due& due : dues) {
        if (due.position == Time{} && due.sweep == 0 && due.direction != 0) due.earliest = run.starts;
        due.optional = due.optional || (run.left && !moves_on);
    }
    const bool never_advanced = run.moves.empty() || run.moves[0].op != Move::Op::advance;
    for (std::size_t i = 0; never_advanced && i < signals.size() && signals[i].time == Time{}; ++i) {
        const std::size_t move = run.starts;
        dues.push_back({.signal = i, .move = move, .earliest = move, .latest = move, .optional = true, .direction = 0});
        if (signals[i].role != SignalRole::begin) continue;
        dues.push_back(dues.back());
        dues.back().signal = signals[i].partner;
        dues.back().latest = std::max(run.latest_end, run.origins.empty() ? move : run.origins.back());
    }
}

std::vector<Due> due_from(const ClipRun& run, std::span<const Signal> signals, std::size_t script_moves,
                          Reverse reverse, std::optional<Time> slack) {
    std::vector<Due> dues = due_events(run.clip->timing, signals, run.moves, reverse, slack);
    for (Due& due : dues) {
        const bool by_the_end = run.silent && due.latest + 2 >= run.moves.size();
        due.move = run.origins[due.move];
        due.earliest = run.origins[due.earliest];
        due.latest = due.latest < run.origins.size() ? run.origins[due.latest] : script_moves;
        if (slack && by_the_end && (due.optional || due.interrupts)) due.latest = std::max(due.latest, run.latest_end);
        if (slack && due.interrupts) due.earliest = run.earliest_end;
        due.optional = due.optional || (due.interrupts && run.may_play_on);
    }
    return dues;
}

}  // namespace

ScriptSignals::ScriptSignals(const Script& script) {
    const auto add = [&](const Sequence& clip) {
        if (parts_.contains(&clip)) return;
        const Part& part = parts_[&clip] = {signals_.size(), signals_of(clip)};
        for (const Signal& signal : part.signals) signals_.emplace_back(signal).partner += part.first;
        owners_.resize(signals_.size(), &clip);
    };
    add(*script.clip);
    for (const Move& move : script.moves) {
        if (move.op == Move::Op::play) add(*script.others[move.clip]);
    }
}

Location ScriptSignals::where(std::size_t signal) const {
    return key_location(owners_[signal]->tracks[signals_[signal].track], signals_[signal].key);
}

std::vector<Due> due_in_script(const Script& script, const ScriptSignals& all_signals, CrossFade policy,
                               Reverse reverse, std::optional<Time> slack) {
    if (std::ranges::none_of(script.moves, needs_support, &Move::op))
        return due_events(script.clip->timing, all_signals.signals(), script.moves, reverse, slack);
    const std::vector<Move> moves = at_speed(script.moves);
    std::vector<Due> all;
    std::vector<bool> overlapped(moves.size());
    for (std::size_t first = 0; first <= moves.size(); ++first) {
        if (first > 0 && moves[first - 1].op != Move::Op::play) continue;
        const Sequence& clip = first == 0 ? *script.clip : *script.others[moves[first - 1].clip];
        const ScriptSignals::Part& part = all_signals.part(clip);
        const ClipRun run = clip_run_from(clip, moves, first, policy, slack.value_or(Time{}));
        std::vector<Due> dues = due_from(run, part.signals, moves.size(), reverse, slack);
        if (slack) allow_for_start(run, part.signals, dues);
        for (Due& due : dues) {
            due.signal += part.first;
            due.sweep += 2 * first;  // a run has fewer sweeps than that before the next one starts
            all.push_back(due);
        }
        if (all.size() > limits::fired_events)
            fail("playback fires more than the limit of {} events", limits::fired_events);
        for (std::size_t move = run.left.value_or(moves.size()); move <= run.latest_end; ++move)
            overlapped[move] = true;
    }
    for (Due& due : all) due.overlapped = overlapped[due.move] || overlapped[std::min(due.latest, moves.size() - 1)];
    std::ranges::stable_sort(all, {}, &Due::latest);
    return all;
}

}  // namespace animstep
