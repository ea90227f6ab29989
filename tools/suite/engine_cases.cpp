#include "suite/engine_cases.hpp"

#include <algorithm>
#include <animstep/game/search.hpp>
#include <animstep/system/files.hpp>
#include <set>

#include "cli/console.hpp"
#include "cli/timing.hpp"
#include "reports/game_report.hpp"
#include "reports/stress_report.hpp"

namespace animstep::cli {
namespace {

constexpr const char* stress_cases = "stress cases";

/// As it could be typed in a shell.
std::string command_of(std::vector<std::string> words) {
    for (std::string& word : words) word = shell_word(word);
    return join(words, " ");
}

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

void judge_game(const JobRun& run, CaseResult& result) {
    const SuiteEntry& entry = *run.job.entry;
    const std::vector<TraceSet::Loaded>& traces = run.job.traces->all();
    std::vector<Pacing> pacings;
    for (const TraceSet::Loaded& loaded : traces) {
        for (const Diagnostic& warning : loaded.warnings) result.warnings.push_back(to_string(warning));
        pacings.push_back({loaded.name, {loaded.trace.measured().begin(), loaded.trace.measured().end()}});
    }
    const Game game = game_of(entry, run.suite.project.folder);
    const Trial trial = try_game(game, pacings, entry.game_demands());
    Verdict& verdict = result.verdict = {trial.findings, trial.evidence};
    if (entry.stresses && trial.findings.empty()) {
        for (const GameFault& fault :
             stress_game(game, entry.game_demands(), entry.stress.seed, entry.stress.cases).faults)
            verdict.findings.emplace_back(fault.finding).message += "; shown by " + frames_text(fault.shown_by.deltas);
        verdict.evidence.count(stress_cases, entry.stress.cases);
    }
    for (std::size_t i = 0; i < traces.size(); ++i) {
        const DrawOptions draw{entry.blends.empty() ? DrawOptions{}.blend : entry.blends[0]};
        const Run drawn =
            run_of_session(trial, trial.sessions[i], &traces[i].trace, "game", {entry.display}, nullptr, draw);
        add_with_context(judge_limits(drawn, entry.limits), ", under " + printable(traces[i].name), verdict);
    }
    if (verdict.evidence.judged_nothing())
        verdict.evidence.skip("the game, which answered nothing", checks::not_judged);
}

}  // namespace

Verdict play_in_engine(const JobRun& run, const Sequence& clip) {
    const SuiteEntry& entry = *run.job.entry;
    CheckOptions check{.min_fps = entry.min_fps};
    Verdict verdict;
    const auto has_events = [](const Sequence& scene) { return !signals_of(scene).empty(); };
    if (std::ranges::none_of(scenes_of(clip), has_events)) return verdict;
    const std::string played =
        entry.player.empty() ? "" : fmt::format(" (played by {})", printable(command_of(entry.player)));
    if (!entry.player.empty()) {
        check.player = external_player(adapter_of(entry, entry.player, run.suite.project.folder));
        verdict.evidence.count("played clips", 1);
        add_with_context(check_clip(clip, {}, check), played, verdict);
        if (verdict.evidence.judged_nothing())
            verdict.evidence.skip("the events, since the player played none of them", checks::not_judged);
        for (const TraceSet::Loaded& loaded : run.job.traces->all()) {
            Verdict traced = check_clip(clip, loaded.trace.measured(), check);
            traced.evidence.gaps.clear();  // which the common rates and our own clocks have told
            add_with_context(std::move(traced), fmt::format(" under {}{}", printable(loaded.name), played), verdict);
        }
    }
    for (const Sequence& scene : scenes_of(clip)) {
        if (entry.stresses && has_events(scene))
            add_with_context(stress_scene(scene, check, entry.stress), played, verdict);
    }
    return verdict;
}

void add_game_jobs(const Suite& suite, std::vector<Job>& jobs) {
    std::set<std::string> seen;
    std::map<std::string, int> uses;
    for (const SuiteEntry& entry : suite.entries) {
        if (entry.game.empty()) continue;
        std::string name = "game: " + command_of(entry.game);
        const std::string search = entry.stresses ? fmt::format("{} {}", entry.stress.cases, entry.stress.seed) : "";
        std::string demands = fmt::format("{} {}", entry.own_loop, entry.min_fps ? to_string(*entry.min_fps) : "");
        for (const StateTolerance& each : entry.state_tolerances)
            demands += fmt::format(" {} {} {}", each.pattern, each.amount, each.is_share);
        if (!seen.insert(fmt::format("{}\n{}\n{}\n{}\n{}", name, search, demands, entry.strict,
                                     entry.traces.empty() ? "" : entry.as_written))
                 .second)
            continue;
        if (const int use = ++uses[name]; use > 1) name += fmt::format("@{}", use);
        jobs.push_back(
            {.entry = &entry,
             .traces = std::make_shared<TraceSet>(suite, entry),
             .name = name,
             .run = [](JobRun& run) { run.add_only_case([&](CaseResult& result) { judge_game(run, result); }); },
             .may_be_cached = false});
    }
}

}  // namespace animstep::cli
