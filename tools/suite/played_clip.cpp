#include "suite/played_clip.hpp"

#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/sequence/timeline.hpp>
#include <set>

#include "cli/timing.hpp"
#include "suite/engine_cases.hpp"

namespace animstep::cli {
namespace {

/// `context` follows each message that isn't about the file itself.
void add_played(Verdict part, const std::string& context, Verdict& whole) {
    for (const char* things : {"clips", "rules", "cases"}) part.evidence.checked.erase(things);
    for (Finding& gap : part.evidence.gaps) {
        if (gap.check != checks::not_checked && !context.empty()) gap.message += "," + context;
    }
    for (Finding& finding : part.findings) finding.message += context;
    whole.add(std::move(part));
}

void play_under_trace(const SuiteEntry& entry, const Sequence& clip, const TraceSet::Loaded& loaded, Verdict& verdict) {
    const std::string under = " under " + printable(loaded.name);
    verdict.evidence.count("traces", 1);
    add_played(unreached_by_limits(loaded.trace, &clip, entry.limits), under, verdict);
    for (const ClockSpec& clock : entry.clocks()) {
        for (const BlendMode blend : entry.blends.empty() ? std::vector{DrawOptions{}.blend} : entry.blends)
            add_played(judge_limits(simulate(loaded.trace, clock, {entry.display}, &clip, {blend}), entry.limits),
                       "," + under, verdict);
        add_played(check_clip(clip, loaded.trace.measured(), {.clock = clock, .min_fps = entry.min_fps}),
                   under + " and " + clock.label, verdict);
    }
}

}  // namespace

void play_clip(const JobRun& run, const Sequence& clip, CaseResult& result) {
    const SuiteEntry& entry = *run.job.entry;
    Verdict verdict;
    const std::optional<Sequence> ruled = with_suite_rules(clip, run.job.name, entry.suite_rules, verdict.findings);
    const Sequence& played = ruled ? *ruled : clip;
    add_played(check_clip(played, {}, {.min_fps = entry.min_fps}), "", verdict);
    add_played(play_in_engine(run, played), "", verdict);
    for (const TraceSet::Loaded& loaded : run.job.traces->all()) {
        for (const Diagnostic& warning : loaded.warnings) result.warnings.push_back(to_string(warning));
        if (entry.display && !loaded.trace.shown.empty())
            result.warnings.push_back(
                diagnostic({loaded.name}, "warning", fmt::format("`display`: {}", display_unused)));
        play_under_trace(entry, played, loaded, verdict);
    }
    std::set<std::tuple<std::string_view, std::string, std::string>> said;
    for (Finding& finding : std::exchange(verdict.findings, {})) {
        // Root motion jumps at the seam on purpose, and only lint's `loop-seam` can tell.
        if (finding.check == checks::seam && entry.lints) continue;
        if (finding.check == checks::seam) finding.severity = Severity::note;
        if (finding.subject.empty() ||
            said.insert({finding.check.id, finding.subject, to_string(finding.where)}).second)
            verdict.findings.push_back(std::move(finding));
    }
    result.verdict.add(std::move(verdict));
}

}  // namespace animstep::cli
