#include "suite/engine_cases.hpp"

#include <algorithm>
#include <animstep/game/search.hpp>
#include <animstep/system/files.hpp>

#include "cli/console.hpp"
#include "reports/game_report.hpp"
#include "reports/stress_report.hpp"
#include "suite/run_case.hpp"

namespace animstep::cli {
namespace {

constexpr const char* played_clips = "played clips";
constexpr const char* stress_cases = "stress cases";

void add_with_context(Verdict part, const std::string& context, Verdict& whole) {
    for (Finding& finding : part.findings) finding.message += context;
    whole.add(std::move(part));
}

Verdict stress_scene(Sequence scene, const CheckOptions& check, const StressOptions& options) {
    // One long frame breaks any rule about timing, and the case has tried them at their worst phase already.
    if (!min_fps_of(scene, check)) scene.rules.clear();
    Stress result = stress(scene, check, options);
    for (std::size_t i = 0; i < result.failures.size(); ++i)
        result.findings[i].message += "; shown by " + moves_text(result.failures[i].script);
    result.evidence.count(stress_cases, result.cases);
    return {std::move(result.findings), std::move(result.evidence)};
}

void judge_game(const Job& job, const Adapter& adapter, CaseResult& result) {
    const SuiteEntry& entry = *job.entry;
    std::vector<Pacing> pacings;
    for (const std::string& name : job.traces->names()) {
        const TraceSet::Loaded& loaded = job.traces->load(name);
        for (const Diagnostic& warning : loaded.warnings) result.warnings.push_back(to_string(warning));
        pacings.push_back({name, {loaded.trace.measured().begin(), loaded.trace.measured().end()}});
    }
    const Game game = external_game(adapter);
    const Trial trial = try_game(game, pacings);
    result.evidence = trial.evidence;
    std::vector<Finding> findings = trial.findings;
    if (const std::optional<StressOptions>& search = entry.engines.stress; search && findings.empty()) {
        for (const GameFault& fault : stress_game(game, search->seed, search->cases).faults)
            findings.emplace_back(fault.finding).message += "; shown by " + frames_text(fault.shown_by.deltas);
        result.evidence.count(stress_cases, search->cases);
    }
    for (const Finding& finding : findings)
        result.problems.push_back(
            with_finding({fmt::format("{}: {}", finding.check.id, finding.message), result.file}, finding));
    for (const Session& session : std::span(trial.sessions).first(pacings.size())) {
        const Run run = run_of_session(session, trial.capacity, job.traces->load(session.name).trace, "game",
                                       entry.loop, nullptr, entry.draw);
        for (const std::string& sentence : broken_limits(run, entry.limits))
            result.problems.push_back({fmt::format("under {}, {}", printable(session.name), sentence), result.file});
    }
    if (!result.problems.empty()) result.status = Status::failed;
}

}  // namespace

Verdict play_in_engine(const Sequence& clip, const Job& job) {
    const EnginePlan& plan = job.entry->engines;
    CheckOptions check{.min_fps = job.entry->min_fps};
    Verdict verdict;
    const auto has_events = [](const Sequence& scene) { return !signals_of(scene).empty(); };
    if ((!plan.player && !plan.stress) || std::ranges::none_of(scenes_of(clip), has_events)) return verdict;
    const std::string played = plan.player ? fmt::format(" (played by {})", printable(command_of(*plan.player))) : "";
    if (plan.player) {
        check.player = external_player(*plan.player);
        verdict.evidence.count(played_clips, 1);
        add_with_context(check_clip(clip, {}, check), played, verdict);
        for (const std::string& name : job.traces->names()) {
            Verdict traced = check_clip(clip, job.traces->load(name).trace.measured(), check);
            traced.evidence.gaps.clear();  // which the common rates and our own clocks have told
            add_with_context(std::move(traced), fmt::format(" under {}{}", printable(name), played), verdict);
        }
    }
    for (const Sequence& scene : scenes_of(clip)) {
        if (plan.stress && has_events(scene))
            add_with_context(stress_scene(scene, check, *plan.stress), played, verdict);
    }
    return verdict;
}

std::vector<Job> game_jobs(const Suite& suite, std::size_t order) {
    std::vector<Job> jobs;
    std::set<std::string> seen;
    std::map<std::string, int> uses;
    for (const SuiteEntry& entry : suite.entries) {
        const EnginePlan& plan = entry.engines;
        if (!plan.game) continue;
        std::string name = "game: " + command_of(*plan.game);
        const std::string search = plan.stress ? fmt::format("{} {}", plan.stress->cases, plan.stress->seed) : "";
        if (!seen.insert(fmt::format("{}\n{}\n{}\n{}", name, search, entry.strict,
                                     entry.traces.empty() ? "" : entry.settings))
                 .second)
            continue;
        if (const int use = ++uses[name]; use > 1) name += fmt::format("@{}", use);
        jobs.push_back({.entry = &entry,
                        .traces = std::make_shared<TraceSet>(suite, entry),
                        .name = name,
                        .order = order++,
                        .is_game = true});
    }
    return jobs;
}

JobResult run_game_job(const Suite& suite, const Job& job, const JobOptions& options) {
    JobResult result{.goldens = std::vector<std::string>{}};
    if (!options.wanted(job.name)) return result;
    CaseResult& only = result.cases.emplace_back(CaseResult{job.name, path_text(suite.file), job.order});
    try {
        if (!options.names_only) judge_game(job, job.entry->engines.game.value_or(Adapter{}), only);
    } catch (const Error& error) {
        add_error(error, only);
    }
    return result;
}

void note_idle_engines(const Suite& suite, SuiteResult& result) {
    const auto is_idle = [&](const char* things, auto key) {
        return std::ranges::any_of(suite.entries,
                                   [&](const SuiteEntry& entry) { return (entry.engines.*key).has_value(); }) &&
               std::ranges::all_of(result.cases, [&](const CaseResult& each) {
                   return each.status == Status::passed && !each.evidence.checked.contains(things);
               });
    };
    if (is_idle(played_clips, &EnginePlan::player))
        result.evidence.skip("the `player`, since no clip has an event for it to fire");
    if (is_idle(stress_cases, &EnginePlan::stress))
        result.evidence.skip("`stress`, since no clip has an event, and there is no `game`");
}

}  // namespace animstep::cli
