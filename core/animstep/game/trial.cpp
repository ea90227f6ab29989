#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/game/judder.hpp>
#include <animstep/game/matching_clocks.hpp>
#include <animstep/game/probes.hpp>
#include <animstep/game/states.hpp>
#include <animstep/game/trial.hpp>

namespace animstep {

namespace {

constexpr std::int64_t most_reference_steps = 1'000'000;

/// How many frames each rule could be tried on.
struct Coverage {
    std::size_t easy = 0;
    std::size_t alphas = 0;
    std::size_t drawn = 0;
    std::size_t steady = 0;
    std::optional<std::int64_t> drawing_stops;  // at this step
};

void note_gaps(const StateBook& book, const Coverage& coverage, Trial& trial) {
    const auto skip = [&](const Check& check, std::string_view reason) {
        if (std::ranges::count(trial.findings, check, &Finding::check) == 0)
            trial.evidence.skip(fmt::format("`{}`, since {}", check.id, reason), checks::unanswered);
    };
    if (book.empty()) {
        skip(checks::frame_dependent, "no frame has a `state`");
    } else if (!book.varies()) {
        skip(checks::frame_dependent, "the `state` never changes; give one that the steps move");
    } else if (book.compared() == 0) {
        skip(checks::frame_dependent,
             "that takes two starts that reach the same steps; record the same play at another frame rate");
    }
    if (!trial.capacity.saw_stall(trial.sessions[0].hz))
        skip(checks::unbounded_steps, "no frame is long enough; record one of 2 s or more");
    if (coverage.easy == 0) skip(checks::time_drift, "every frame is as long as the most steps that the game ran");
    const bool interpolates = trial.sessions[0].interpolates;
    if (interpolates && coverage.alphas == 0)
        skip(checks::alpha, R"(no frame has one; if the game has none, answer `start` with "interpolates": false)");
    if (interpolates && coverage.drawn == 0) skip(checks::judder, "no frame has `drawn`");
    if (coverage.drawn > 0 && coverage.steady == 0 && trial.findings.empty())
        skip(checks::judder, "what is `drawn` never moves steadily; pick a thing that does");
    if (coverage.drawing_stops && coverage.steady > 0) {
        skip(checks::judder, fmt::format("what is `drawn` stands still from step {} while the `state` goes on; if the "
                                         "drawing isn't stuck, pick a thing that keeps moving",
                                         *coverage.drawing_stops));
    }
}

void judge_sessions(Trial& trial, const Session* reference, std::vector<GameFault> faults) {
    const bool repeats = faults.empty();
    for (const Session& session : trial.sessions) trial.capacity.add(session);
    StateBook book;
    const auto compare = [&](const Session& session) {
        if (auto fault = book.add(session); fault && repeats) faults.push_back(std::move(*fault));
    };
    if (reference != nullptr) compare(*reference);
    const Strides strides = reference != nullptr ? strides_of(*reference) : Strides{};
    Coverage coverage{.drawing_stops = reference != nullptr ? step_where_drawing_stops(*reference) : std::nullopt};
    for (const Session& session : trial.sessions) {
        if (&session == reference) continue;
        compare(session);
        const std::vector<Ease> ease = ease_of(session, trial.capacity);
        judge_timekeeping(session, trial.capacity, ease, faults);
        coverage.steady += judge_judder(session, ease, strides, faults);
        coverage.easy += std::ranges::count(ease, true, &Ease::easy);
        for (const GameFrame& frame : session.frames) {
            coverage.alphas += frame.alpha ? 1 : 0;
            coverage.drawn += frame.drawn ? 1 : 0;
        }
        trial.evidence.count("frames", session.frames.size());
        trial.evidence.count("timings", 1);
    }
    trial.set_faults(std::move(faults));
    trial.evidence.count("states", repeats ? book.compared() : 0);
    trial.evidence.given = trial.evidence.judged = true;
    if (!repeats)
        trial.evidence.skip("`frame-dependent`, since even the same frames give another result", checks::unanswered);
    note_gaps(book, coverage, trial);
    trial.behaves_like = clocks_like(trial.sessions, trial.capacity);
}

}  // namespace

void GameVerdict::set_faults(std::vector<GameFault> found) {
    keep_causes(faults = std::move(found));
    findings.clear();
    for (const GameFault& fault : faults) findings.push_back(fault.finding);
}

Trial try_game(const Game& game, std::vector<Pacing> pacings, std::int64_t reference_steps) {
    const std::size_t given = pacings.size();
    pacings.insert(pacings.begin(), repeated_probe());
    Trial trial{.sessions = game(pacings)};
    const Session first = std::move(trial.sessions[0]);
    trial.sessions.erase(trial.sessions.begin());

    pacings = probes_for(first.hz);
    trial.shown = given > 0 ? given : pacings.size();
    reference_steps = std::max<std::int64_t>(reference_steps, 640);
    for (const Session& session : trial.sessions)
        reference_steps = std::max(reference_steps, session.frames.empty() ? 0 : session.frames.back().total_steps + 2);
    pacings.push_back(reference_for(first.hz, std::min(reference_steps, most_reference_steps)));
    // Last, and in another launch, so that whatever `start` fails to reset has had its chance to show.
    pacings.push_back(repeated_probe());
    std::ranges::move(game(pacings), std::back_inserter(trial.sessions));
    if (trial.sessions.back().hz != first.hz)
        fail("the game answered `start` with {} Hz, and then with {}", to_string(first.hz),
             to_string(trial.sessions.back().hz));
    std::vector<GameFault> faults;
    if (auto fault = compare_repeat(first, trial.sessions.back())) faults.push_back(std::move(*fault));
    trial.sessions.pop_back();

    judge_sessions(trial, &trial.sessions.back(), std::move(faults));
    if (reference_steps > most_reference_steps)
        trial.evidence.skip(fmt::format("`frame-dependent` after step {}; use a shorter trace", most_reference_steps),
                            checks::not_judged);
    trial.alike_throughout = !trial.behaves_like.empty() || given == 0;
    if (!trial.alike_throughout)
        trial.behaves_like = clocks_like(std::span(trial.sessions).first(given), trial.capacity);
    return trial;
}

Trial judge_recording(std::vector<Session> sessions) {
    Trial trial{.sessions = std::move(sessions)};
    trial.shown = trial.sessions.size();
    judge_sessions(trial, nullptr, {});
    return trial;
}

}  // namespace animstep
