#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/parallel.hpp>
#include <animstep/base/random.hpp>
#include <animstep/game/judder.hpp>
#include <animstep/game/probes.hpp>
#include <animstep/game/search.hpp>
#include <animstep/game/simpler.hpp>
#include <animstep/game/states.hpp>

namespace animstep {

namespace {

constexpr std::size_t frames_in_case = 150;
constexpr std::size_t cases_in_launch = 250;
constexpr std::int64_t steps_compared = 2000;  // more than a case runs, but for a stall
constexpr int most_shrinking_rounds = 40;

/// A few stretches at different rates, with odd frames among them. Lengths are in thousandths of a step.
Pacing random_pacing(Rate hz, Random& random, std::size_t number) {
    constexpr std::array usual{100, 250, 417, 500, 731, 1000, 1000, 1001, 1277, 2000, 2311, 3000, 3700};
    constexpr std::array jitters{0, 0, 20, 300};
    constexpr std::array odd{0, 0, 1, 999, 1000, 2000, 4000, 5000, 5001, 6000, 8000, 9500, 15'000, 31'000, 60'000};
    Pacing pacing{fmt::format("case {}", number)};
    const double odd_share = random.chance(0.5) ? 0 : 0.03;
    while (pacing.deltas.size() < frames_in_case) {
        const std::int64_t length = random.pick(usual);
        const std::int64_t jitter = length * random.pick(jitters) / 1000;
        for (std::int64_t left = random.between(50, frames_in_case); left > 0; --left) {
            const std::int64_t next =
                random.chance(odd_share) ? random.pick(odd) : length + random.between(-jitter, jitter);
            pacing.deltas.push_back(nanoseconds((frame_time(hz, next) / 1000).nanoseconds()));
        }
    }
    return pacing;
}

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
            judge_keeping(sessions[i], trial_->capacity, ease, faults[i]);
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

/// One round. Returns whether it found simpler frames.
bool shrink_once(GameFault& fault, const Examiner& examiner, Rate hz) {
    std::vector<Pacing> candidates;
    for (std::vector<Time>& deltas : simpler_frames(fault.shown_by.deltas, hz))
        candidates.push_back({"the frames shown", std::move(deltas)});
    if (candidates.empty()) return false;
    bool improved = false;
    for (std::vector<GameFault>& found : examiner.examine(candidates)) {
        for (GameFault& each : found) {
            if (each.finding.check != fault.finding.check) continue;
            const bool simpler = are_simpler(each.shown_by.deltas, fault.shown_by.deltas);
            if (simpler || each.shown_by.deltas == fault.shown_by.deltas) fault = each;
            improved = improved || simpler;
        }
    }
    return improved;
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
        if (fault.finding.check == checks::unrepeatable) continue;
        for (int round = 0; round < most_shrinking_rounds && shrink_once(fault, examiner, hz);) ++round;
    }
    verdict.set_faults(std::move(faults));
    return verdict;
}

}  // namespace animstep
