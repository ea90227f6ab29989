#include <algorithm>
#include <animstep/base/parallel.hpp>
#include <animstep/events/shrink.hpp>
#include <animstep/game/judge.hpp>
#include <animstep/game/probes.hpp>
#include <animstep/game/search.hpp>
#include <animstep/timestep/traces/trace_stats.hpp>

namespace animstep {

namespace {

constexpr std::size_t cases_in_launch = 250;
constexpr std::int64_t steps_compared = 2000;  // more than a case runs, but for a stall

/// The faults of each, from one launch.
std::vector<std::vector<GameFault>> faults_under(const Game& game, const GameJudge& judge,
                                                 std::span<const Pacing> pacings) {
    const std::vector<Session> sessions = game(pacings);
    std::vector<std::vector<GameFault>> faults(sessions.size());
    parallel_for(sessions.size(), [&](std::size_t i) { faults[i] = judge.judge(sessions[i]).faults; });
    return faults;
}

BareMoves advances_of(const Pacing& pacing) {
    BareMoves moves;
    for (const Time delta : pacing.deltas) moves.push_back({.amount = delta});
    return moves;
}

/// A slow drift shows in fewer frames if they are longer, and most faults show on a few equal ones.
void add_steady(const BareMoves& best, Rate hz, std::vector<BareMoves>& candidates) {
    std::vector<Time> lengths{best.back().amount};
    for (const std::int64_t tenths : {4, 6, 9, 13, 15, 19, 25, 29, 39, 69, 139})
        lengths.push_back(frame_time(hz, tenths) / 10);
    for (const Time length : lengths) {
        for (const std::size_t count : std::array<std::size_t, 6>{1, 2, 4, 6, best.size() / 2, best.size()})
            candidates.emplace_back(count, BareMove{.amount = length});
    }
}

void shrink_fault(GameFault& fault, const Game& game, const GameJudge& judge, const GameDemands& demands,
                  const Session& like) {
    const auto revise = [&](const BareMoves& best, std::vector<BareMoves>& all) { add_steady(best, like.hz, all); };
    Shrinker shrinker(advances_of(fault.shown_by), {.last_moves = 2, .revise = revise});
    const bool needs_stall = fault.finding.check == checks::unbounded_steps || fault.finding.check == checks::backlog;
    while (true) {
        std::vector<Pacing> pacings;
        for (const BareMoves& moves : shrinker.next_round()) {
            Pacing& pacing = pacings.emplace_back(Pacing{"the frames shown"});
            for (const BareMove& move : moves)
                pacing.deltas.push_back(needs_stall ? move.amount : judged_frame(like, demands, move.amount));
        }
        if (pacings.empty()) return;
        for (const std::vector<GameFault>& found : faults_under(game, judge, pacings)) {
            for (const GameFault& each : found) {
                if (each.finding.check == fault.finding.check && shrinker.offer(advances_of(each.shown_by)))
                    fault = each;
            }
        }
    }
}

}  // namespace

GameVerdict stress_game(const Game& game, const GameDemands& demands, std::uint64_t seed, std::size_t cases) {
    const Trial trial = try_game(game, {}, demands, steps_compared);
    const bool repeats = std::ranges::count(trial.findings, checks::unrepeatable, &Finding::check) == 0;
    const GameJudge judge(trial.sessions, trial.capacity, demands, true, repeats);
    GameVerdict verdict{{{}, trial.evidence}};
    std::vector<GameFault> faults = trial.faults;
    Random random(seed);
    for (std::size_t made = 0; made < cases;) {
        std::vector<Pacing> pacings;
        while (made < cases && pacings.size() < cases_in_launch) {
            pacings.push_back(random_pacing(trial.sessions[0], demands, random, ++made));
            verdict.evidence.count("frames", pacings.back().deltas.size());
        }
        for (std::vector<GameFault>& found : faults_under(game, judge, pacings))
            std::ranges::move(found, std::back_inserter(faults));
        keep_causes(faults);
    }
    verdict.evidence.count("cases", cases);
    for (GameFault& fault : faults) {
        // A fault that takes hours has to keep them, and the shrinker knows no presses.
        const bool shrinks =
            fault.shown_by.presses.empty() && total_time(fault.shown_by.deltas) < milliseconds(3'600'000);
        if (fault.finding.check != checks::unrepeatable && shrinks)
            shrink_fault(fault, game, judge, demands, trial.sessions[0]);
    }
    verdict.set_faults(std::move(faults));
    return verdict;
}

}  // namespace animstep
