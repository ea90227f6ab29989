#include "suite/lint_cases.hpp"

#include <algorithm>
#include <animstep/base/parallel.hpp>
#include <animstep/base/text.hpp>
#include <animstep/io/source.hpp>
#include <set>

#include "cli/lint_sets.hpp"

namespace animstep::cli {
namespace {

bool is_linted_across(const Job& job) { return job.entry->lints && looks_across_files(job.entry->lint); }

Verdict judge_across(const Suite& suite, std::span<const Job> jobs, std::span<const FileOutline> files) {
    Verdict verdict;
    std::set<std::vector<std::string>> sets;
    for (const SuiteEntry& entry : suite.entries) {
        if (!entry.lints || !looks_across_files(entry.lint)) continue;
        const LintPlan& plan = entry.lint;
        std::vector<FileOutline> own;
        for (std::size_t i = 0; i < jobs.size(); ++i) {
            if (jobs[i].entry == &entry) own.push_back({files[i].rig});
        }
        if (plan.same_rig || std::ranges::count(settings_for(plan).only, "same-rig") > 0)
            verdict.add(check_rigs(plan, own));
        // A set or a pattern at the top of the file is in every entry, and its clips may be in any.
        for (const std::vector<std::string>& set : plan.blend_sets) {
            if (sets.insert(set).second) verdict.add(check_blended(plan, set, files));
        }
        verdict.evidence.add(unused_choices(plan, files));
    }
    return verdict;
}

void lint_across_files(JobRun& run, std::span<const Job> jobs, CaseResult& result) {
    std::vector<FileOutline> files(jobs.size());
    parallel_for(jobs.size(), [&](std::size_t i) {
        try {
            Content content = load_input(run.suite, jobs[i], run.source, true, {.rigs = true});
            put_on_rigs(content);
            files[i] = outline_file(jobs[i].entry->lint, content.clips, true);
        } catch (const Error&) {
            return;  // which the file's own case reports
        }
    });
    result.verdict = judge_across(run.suite, jobs, files);
    result.verdict.evidence.given = false;
    result.verdict.evidence.count("files", jobs.size());
}

}  // namespace

void add_job_across_files(std::vector<Job>& jobs) {
    const auto files = std::make_shared<std::vector<Job>>();
    std::ranges::copy_if(jobs, std::back_inserter(*files), is_linted_across);
    if (files->empty()) return;
    Job across{.entry = files->front().entry, .traces = files->front().traces, .name = "lint: across files"};
    across.run = [files](JobRun& run) {
        run.add_only_case([&](CaseResult& result) { lint_across_files(run, *files, result); });
    };
    for (const Job& job : *files) {
        across.rests_on = hash_of(across.rests_on + job.name + job.entry->as_written);
        across.may_be_cached = across.may_be_cached && job.entry->convert.empty();
    }
    jobs.push_back(std::move(across));
}

}  // namespace animstep::cli
