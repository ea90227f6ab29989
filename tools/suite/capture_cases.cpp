#include "suite/capture_cases.hpp"

#include <algorithm>
#include <animstep/base/text.hpp>

#include "cli/timing.hpp"

namespace animstep::cli {
namespace {

void judge_captures(const JobRun& run, CaseResult& result) {
    const SuiteEntry& entry = *run.job.entry;
    // Where the case has clips or a game, those are run under the clocks.
    const bool runs_clocks =
        entry.inputs.empty() && entry.game.empty() && std::ranges::any_of(entry.limits, &Limit::of_run);
    for (const TraceSet::Loaded& loaded : run.job.traces->all()) {
        for (const Diagnostic& warning : loaded.warnings) result.warnings.push_back(to_string(warning));
        Verdict verdict = judge_budget(loaded.trace, entry.limits);
        for (const ClockSpec& clock : runs_clocks ? entry.clocks() : std::vector<ClockSpec>{}) {
            for (const BlendMode blend : entry.blends.empty() ? std::vector{DrawOptions{}.blend} : entry.blends)
                verdict.add(
                    judge_limits(simulate(loaded.trace, clock, {entry.display}, nullptr, {blend}), entry.limits));
        }
        for (Finding& finding : verdict.findings) finding.message += ", in " + printable(loaded.name);
        verdict.evidence.count("traces", 1);
        result.verdict.add(std::move(verdict));
    }
}

}  // namespace

void add_capture_jobs(const Suite& suite, std::vector<Job>& jobs) {
    std::map<std::string, int> uses;
    for (const SuiteEntry& entry : suite.entries) {
        if ((!entry.inputs.empty() || !entry.game.empty()) && std::ranges::all_of(entry.limits, &Limit::of_run))
            continue;
        std::string name = "captures:";
        for (const Phrase& pattern : entry.traces) name += " " + pattern.text;
        if (const int use = ++uses[name]; use > 1) name += fmt::format("@{}", use);
        jobs.push_back(
            {.entry = &entry,
             .traces = std::make_shared<TraceSet>(suite, entry),
             .name = name,
             .run = [](JobRun& run) { run.add_only_case([&](CaseResult& result) { judge_captures(run, result); }); },
             .may_be_cached = false});
    }
}

}  // namespace animstep::cli
