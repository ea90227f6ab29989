#include <algorithm>
#include <animstep/base/parallel.hpp>
#include <animstep/events/shrink.hpp>
#include <animstep/game/judder.hpp>
#include <animstep/game/probes.hpp>
#include <animstep/game/search.hpp>
#include <animstep/game/states.hpp>

namespace animstep {

namespace {

constexpr std::size_t cases_in_launch = 250;
constexpr std::int64_t steps_compared = 2000;  // more than a case runs, but for a stall

/// Judges more sessions by what the probes showed.
class Examiner {
public:
    Examiner(const Game& game, const Trial& trial)
        : game_(&game), trial_(&trial), strides_(strides_of(trial.sessions.back())) {
        if (std::ranges::count(trial.findings, checks::unrepeatable, &Finding::check) == 0)
            book_.add(trial.sessions.back());
    }

    /// The faults of each, from one launch.
    [[nodiscard]] std::vector<std::vector<GameFault>> examine(std::span<const Pacing> pacings) const {
        const std::vector<Session> sessions = (*game_)(pacings);
        std::vector<std::vector<GameFault>> faults(sessions.size());
        parallel_for(sessions.size(), [&](std::size_t i) {
            if (auto fault = book_.compare(sessions[i])) faults[i].push_back(std::move(*fault));
            const std::vector<Ease> ease = ease_of(sessions[i], trial_->capacity);
            judge_timekeeping(sessions[i], trial_->capacity, ease, faults[i]);
            judge_judder(sessions[i], ease, strides_, faults[i]);
        });
        return faults;
    }

private:
    const Game* game_;
    const Trial* trial_;
    Strides strides_;
    StateBook book_;
};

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

void shrink_fault(GameFault& fault, const Examiner& examiner, Rate hz) {
    const auto revise = [&](const BareMoves& best, std::vector<BareMoves>& all) { add_steady(best, hz, all); };
    Shrinker shrinker(advances_of(fault.shown_by), {.last_moves = 2, .revise = revise});
    while (true) {
        std::vector<Pacing> pacings;
        for (const BareMoves& moves : shrinker.next_round()) {
            Pacing& pacing = pacings.emplace_back(Pacing{"the frames shown"});
            for (const BareMove& move : moves) pacing.deltas.push_back(move.amount);
        }
        if (pacings.empty()) return;
        for (const std::vector<GameFault>& found : examiner.examine(pacings)) {
            for (const GameFault& each : found) {
                if (each.finding.check == fault.finding.check && shrinker.offer(advances_of(each.shown_by)))
                    fault = each;
            }
        }
    }
}

}  // namespace

GameVerdict stress_game(const Game& game, std::uint64_t seed, std::size_t cases) {
    const Trial trial = try_game(game, {}, steps_compared);
    const Rate hz = trial.sessions[0].hz;
    const Examiner examiner(game, trial);
    GameVerdict verdict{{{}, trial.evidence}};
    std::vector<GameFault> faults = trial.faults;
    Random random(seed);
    for (std::size_t made = 0; made < cases;) {
        std::vector<Pacing> pacings;
        while (made < cases && pacings.size() < cases_in_launch) {
            pacings.push_back(random_pacing(hz, random, ++made));
            verdict.evidence.count("frames", pacings.back().deltas.size());
        }
        for (std::vector<GameFault>& found : examiner.examine(pacings))
            std::ranges::move(found, std::back_inserter(faults));
        keep_causes(faults);
    }
    verdict.evidence.count("cases", cases);
    for (GameFault& fault : faults) {
        if (fault.finding.check != checks::unrepeatable) shrink_fault(fault, examiner, hz);
    }
    verdict.set_faults(std::move(faults));
    return verdict;
}

}  // namespace animstep
