#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/parallel.hpp>
#include <animstep/base/text.hpp>
#include <animstep/game/hours.hpp>
#include <animstep/game/inputs.hpp>
#include <animstep/game/judge.hpp>
#include <animstep/game/matching_clocks.hpp>
#include <animstep/game/probes.hpp>
#include <animstep/game/trial.hpp>

namespace animstep {

namespace {

constexpr std::int64_t most_reference_steps = 1'000'000;
constexpr std::int64_t most_variable_steps = 216'000;  // an hour

bool any_frame(const Trial& trial, const std::function<bool(const GameFrame&)>& test) {
    return std::ranges::any_of(trial.sessions,
                               [&](const Session& session) { return std::ranges::any_of(session.frames, test); });
}

void leave_unanswered(const Check& check, std::string_view reason, Trial& trial) {
    if (std::ranges::count(trial.findings, check, &Finding::check) == 0)
        trial.evidence.skip(fmt::format("`{}`, since {}", check.id, reason), checks::unanswered);
}

/// A variable-step game has nothing else to be judged by.
void note_state_gaps(std::size_t compared, bool repeats, Trial& trial) {
    std::string_view first;
    const bool varies = any_frame(trial, [&](const GameFrame& frame) {
        if (first.empty()) first = frame.state;
        return !frame.state.empty() && frame.state != first;
    });
    const std::string_view reason =
        !repeats        ? "even the same frames give another result"
        : first.empty() ? "no frame has a `state`"
        : !varies       ? "the `state` never changes; give one that the steps move"
        : compared == 0 ? "that takes two starts that reach the same steps; record the same play at another frame rate"
                        : "";
    if (!reason.empty()) leave_unanswered(checks::frame_dependent, reason, trial);
    trial.evidence.given = true;
    trial.evidence.judged = reason.empty() || !trial.sessions[0].is_variable || !trial.findings.empty();
}

void note_timing_gaps(const SessionJudged& total, const Session* reference, const GameDemands& demands, Trial& trial) {
    const Session& first = trial.sessions[0];
    const bool draws = any_frame(trial, [](const GameFrame& frame) { return frame.drawn.has_value(); });
    if (!first.is_variable) {
        if (!trial.capacity.saw_stall(first.hz))
            leave_unanswered(checks::unbounded_steps, "no frame is long enough; record one of 2 s or more", trial);
        if (total.easy == 0)
            leave_unanswered(checks::time_drift,
                             demands.min_fps ? "every frame is slower than the slowest that matters"
                                             : "every frame is as long as the most steps that the game ran",
                             trial);
        if (first.interpolates && !any_frame(trial, [](const GameFrame& frame) { return frame.alpha.has_value(); }))
            leave_unanswered(checks::alpha,
                             R"(no frame has one; if the game has none, answer `start` with "interpolates": false)",
                             trial);
        if (first.interpolates && !draws) leave_unanswered(checks::judder, "no frame has `drawn`", trial);
    }
    if (draws && total.steady == 0 && trial.findings.empty())
        leave_unanswered(checks::judder, "what is `drawn` never moves steadily; pick a thing that does", trial);
    const auto stop = reference != nullptr && !first.is_variable ? step_where_drawing_stops(*reference) : std::nullopt;
    if (stop && total.steady > 0) {
        leave_unanswered(checks::judder,
                         fmt::format("what is `drawn` stands still from step {} while the `state` goes on; if the "
                                     "drawing isn't stuck, pick a thing that keeps moving",
                                     *stop),
                         trial);
    }
}

void note_unused_tolerances(const GameDemands& demands, Trial& trial) {
    for (const StateTolerance& tolerance : demands.tolerances) {
        const auto is_named = [&](const StateValue& value) { return matches_pattern(tolerance.pattern, value.name); };
        if (!any_frame(trial,
                       [&](const GameFrame& frame) { return std::ranges::any_of(values_of(frame.state), is_named); }))
            trial.evidence.skip(
                fmt::format("the state's tolerance for {}, since no value has that name", quote(tolerance.pattern)),
                checks::unanswered);
    }
}

/// `given` of the sessions are the user's, and the rest probes.
void judge_sessions(Trial& trial, std::size_t given, const GameDemands& demands, std::vector<GameFault> faults) {
    const std::vector<Session>& sessions = trial.sessions;
    const bool is_driven = given < sessions.size();
    const bool is_variable = sessions[0].is_variable;
    const bool repeats = faults.empty() || faults[0].finding.check != checks::unrepeatable;
    for (const Session& session : sessions) trial.capacity.add(session);
    const GameJudge judge(sessions, trial.capacity, demands, is_driven, repeats);
    std::vector<SessionJudged> all(sessions.size() - (is_driven && !is_variable ? 1 : 0));
    parallel_for(all.size(), [&](std::size_t i) { all[i] = judge.judge(sessions[i]); });
    for (const Session& session : std::span(sessions).first(all.size()))
        trial.evidence.count("frames", session.frames.size());
    trial.evidence.count("timings", all.size());
    // A steady rate tells a variable-step game's fault more plainly than a capture does.
    if (is_variable && is_driven) std::rotate(all.begin(), all.begin() + static_cast<std::ptrdiff_t>(given), all.end());
    SessionJudged total;
    for (SessionJudged& each : all) {
        std::ranges::move(each.faults, std::back_inserter(faults));
        total.states += each.states;
        total.easy += each.easy;
        total.steady += each.steady;
        if (each.limit && each.limit->to == each.limit->over && !trial.delta_cap) trial.delta_cap = each.limit->to;
    }
    trial.set_faults(std::move(faults));
    trial.evidence.count("states", total.states);
    note_state_gaps(total.states, repeats, trial);
    note_timing_gaps(total, is_driven ? &sessions.back() : nullptr, demands, trial);
    note_unused_tolerances(demands, trial);
    trial.behaves_like =
        is_variable ? std::vector{variable_clock_like(trial.delta_cap)} : clocks_like(sessions, trial.capacity);
}

/// States aren't compared past a frame that is slower than the user's, so such a trace is played again without those.
void add_shortened(const Session& session, const GameDemands& demands, std::vector<Pacing>& pacings) {
    const std::optional<Time> slowest = demands.slowest_frame();
    if (!slowest || !session.presses.empty() || comparable_frames(session, demands) == session.frames.size()) return;
    Pacing& pacing = pacings.emplace_back(pacing_of(session));
    pacing.name += fmt::format(", cut to {} ms a frame", trimmed_decimals(slowest->milliseconds(), 1));
    for (Time& delta : pacing.deltas) delta = demands.shortened(delta);
}

std::int64_t steps_reached(const Session& session) {
    if (session.frames.empty()) return 0;
    Time length;
    for (const GameFrame& frame : session.frames) length += frame.delta;
    return (session.is_variable ? frame_at(session.hz, length) : session.frames.back().total_steps) + 2;
}

void try_inputs(const Game& game, const Session& like, const GameDemands& demands, Evidence& evidence,
                std::vector<GameFault>& faults) {
    std::vector<Pacing> pacings;
    for (const std::string& input : like.inputs)
        std::ranges::move(press_probes_for(like, demands, input), std::back_inserter(pacings));
    if (pacings.empty()) return;
    const std::vector<Session> sessions = game(pacings);
    const std::size_t each = sessions.size() / like.inputs.size();
    for (std::size_t i = 0; i < sessions.size(); ++i) {
        if (sessions[i].presses.size() != pacings[i].presses.size()) {
            return evidence.skip(
                "`input-lost` and `input-doubled`, since a game with its own loop can't be given presses",
                checks::unanswered);
        }
        judge_inputs(sessions[i], &sessions[i / each * each], faults);
        evidence.count("presses", sessions[i].presses.size());
    }
}

void require_same_kind(const Session& first, const Session& later) {
    const auto rate = [](const Session& session) {
        return session.is_variable ? "\"variable\"" : to_string(session.hz) + " Hz";
    };
    if (rate(first) != rate(later))
        fail("the game answered `start` with {}, and then with {}", rate(first), rate(later));
}

}  // namespace

void GameVerdict::set_faults(std::vector<GameFault> found) {
    keep_causes(faults = std::move(found));
    findings.clear();
    for (const GameFault& fault : faults) findings.push_back(fault.finding);
}

Trial try_game(const Game& game, std::vector<Pacing> pacings, const GameDemands& demands,
               std::int64_t reference_steps) {
    const std::size_t given = pacings.size();
    pacings.insert(pacings.begin(), repeated_probe());
    Trial trial{.sessions = game(pacings)};
    const Session first = std::move(trial.sessions[0]);
    trial.sessions.erase(trial.sessions.begin());

    pacings = probes_for(first, demands);
    trial.shown = given > 0 ? given : pacings.size() + (first.is_variable ? 1 : 0);
    reference_steps = std::max<std::int64_t>(reference_steps, 640);
    for (const Session& session : trial.sessions) {
        require_same_kind(first, session);
        reference_steps = std::max(reference_steps, steps_reached(session));
        add_shortened(session, demands, pacings);
    }
    const std::int64_t most_steps = first.is_variable ? most_variable_steps : most_reference_steps;
    pacings.push_back(reference_for(first, demands, std::min(reference_steps, most_steps)));
    // Last, and in another launch, so that whatever `start` fails to reset has had its chance to show.
    pacings.push_back(repeated_probe());
    std::ranges::move(game(pacings), std::back_inserter(trial.sessions));
    for (const Session& session : trial.sessions) require_same_kind(first, session);
    std::vector<GameFault> faults;
    if (auto fault = compare_repeat(first, trial.sessions.back(), demands)) faults.push_back(std::move(*fault));
    trial.sessions.pop_back();
    try_inputs(game, first, demands, trial.evidence, faults);

    judge_sessions(trial, given, demands, std::move(faults));
    if (trial.faults.empty()) {
        if (auto fault = try_after_hours(game, std::span(trial.sessions).subspan(given), trial.capacity, demands,
                                         trial.evidence))
            trial.set_faults({std::move(*fault)});
    }
    if (reference_steps > most_steps)
        trial.evidence.skip(fmt::format("`frame-dependent` after {}; use a shorter trace",
                                        first.is_variable ? "an hour" : fmt::format("step {}", most_steps)),
                            checks::not_judged);
    trial.alike_throughout = !trial.behaves_like.empty() || given == 0;
    if (!trial.alike_throughout)
        trial.behaves_like = clocks_like(std::span(trial.sessions).first(given), trial.capacity);
    return trial;
}

Trial judge_recording(std::vector<Session> sessions, const GameDemands& demands) {
    Trial trial{.sessions = std::move(sessions)};
    trial.shown = trial.sessions.size();
    judge_sessions(trial, trial.shown, demands, {});
    for (const Session& session : trial.sessions) trial.evidence.count("presses", session.presses.size());
    if (!trial.sessions[0].inputs.empty() && !trial.evidence.checked.contains("presses"))
        leave_unanswered(checks::input_lost, "no frame has a `press`", trial);
    return trial;
}

}  // namespace animstep
