#include "suite/lint_cases.hpp"

#include <algorithm>
#include <animstep/base/parallel.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/png/png.hpp>
#include <animstep/io/encoding.hpp>
#include <animstep/io/source.hpp>
#include <animstep/render/finding_sheet.hpp>
#include <animstep/system/files.hpp>
#include <set>

#include "cli/lint_sets.hpp"
#include "suite/run_case.hpp"

namespace animstep::cli {
namespace {

bool is_linted_across(const Job& job) { return job.entry->lint && looks_across_files(*job.entry->lint); }

Verdict judge_across(const Suite& suite, std::span<const Job> jobs, std::span<const FileOutline> files) {
    Verdict verdict;
    std::set<std::vector<std::string>> sets;
    for (const SuiteEntry& entry : suite.entries) {
        if (!entry.lint || !looks_across_files(*entry.lint)) continue;
        const LintPlan& plan = *entry.lint;
        std::vector<FileOutline> own;
        for (std::size_t i = 0; i < jobs.size(); ++i) {
            if (jobs[i].entry == &entry) own.push_back({files[i].rig});
        }
        if (plan.same_rig || std::ranges::count(shared_settings(plan).only, "same-rig") > 0)
            verdict.add(check_rigs(plan, own));
        // A set or a pattern at the top of the file is in every entry, and its clips may be in any.
        for (const std::vector<std::string>& set : plan.blend_sets) {
            if (sets.insert(set).second) verdict.add(check_blended(plan, set, files));
        }
        verdict.evidence.add(unused_choices(plan, files));
    }
    return verdict;
}

}  // namespace

std::vector<Verdict> lint_asset(const LintPlan& plan, const Asset& asset, std::span<const Sequence> clips) {
    std::vector<LintRequest> requests;
    for (const Sequence& clip : clips)
        requests.push_back({static_cast<std::size_t>(&clip - asset.clips.data()), settings_for(plan, clip)});
    return lint_clips(asset.clips, requests);
}

void add_lint(const Verdict& verdict, const Sequence* clip, CaseResult& result) {
    std::vector<Finding> findings = verdict.findings;
    std::ranges::stable_sort(findings, std::greater<>(), &Finding::severity);
    for (const Finding& finding : findings) {
        // Across files the case's name doesn't say which clip is meant.
        const std::string place = finding.where.file == result.file || finding.clip.empty() || finding.where.line > 0
                                      ? ""
                                      : printable(finding.clip) + ": ";
        const std::string text = fmt::format("{}{}: {}", place, finding.check.id, finding.message);
        const Location where{finding.where.file.substr(0, finding.where.file.rfind(" (converted)")),
                             finding.where.line};
        if (finding.severity == Severity::error) {
            if (result.status == Status::passed) result.status = Status::failed;
            result.problems.push_back(with_finding({text, where.file, where.line}, finding));
        } else {
            result.remarks.push_back(
                with_finding({to_string(finding.severity) + ": " + text, where.file, where.line}, finding));
        }
        result.warned = result.warned || finding.severity == Severity::warning;
    }

    // The golden's comparison counts the clip already.
    Evidence evidence{.gaps = verdict.evidence.gaps};
    for (const auto& [things, number] : verdict.evidence.checked)
        evidence.count(things == "clips" ? "linted clips" : things, number);
    result.evidence.add(evidence);
    const Finding* worst = worst_finding(findings);
    if (clip != nullptr && worst != nullptr && worst->severity != Severity::note && worst->time)
        result.pictures.push_back(encode_base64(encode_png(draw_finding(*clip, *worst))));
}

std::optional<Job> job_across_files(std::span<const Job> jobs) {
    std::optional<Job> across;
    std::string key;
    for (const Job& job : jobs) {
        if (!is_linted_across(job)) continue;
        if (!across) across = Job{job.entry, job.traces, "lint: across files", {}, {}, jobs.size()};
        key = hash_of(key.append(job.name).append(job.entry->settings).append(job.converter));
    }
    if (across) across->converter = key;  // so that the cache notices another list of files
    return across;
}

JobResult lint_across_files(const Suite& suite, const Job& job, const JobOptions& options) {
    JobResult result{.goldens = std::vector<std::string>{}};
    if (!options.wanted(job.name)) return result;
    CaseResult& only = result.cases.emplace_back(CaseResult{job.name, path_text(suite.file), job.order});
    if (options.names_only) return result;
    try {
        std::vector<Job> jobs = plan_jobs(suite);
        std::erase_if(jobs, std::not_fn(is_linted_across));
        std::vector<FileOutline> files(jobs.size());
        std::vector<FilesRead> read(jobs.size());
        parallel_for(jobs.size(), [&](std::size_t i) {
            const Asset asset = load_job(suite, jobs[i], options, read[i]);
            files[i] = outline_file(jobs[i].entry->lint.value_or(LintPlan{}), asset.clips, true);
        });
        for (const FilesRead& each : read) result.read.insert(result.read.end(), each.begin(), each.end());
        std::ranges::sort(result.read);
        result.read.erase(std::unique(result.read.begin(), result.read.end()), result.read.end());
        add_lint(judge_across(suite, jobs, files), nullptr, only);
        only.evidence.count("files", jobs.size());
    } catch (const Error& error) {
        add_error(error, only);
    }
    result.complete = only.status == Status::passed;
    return result;
}

}  // namespace animstep::cli
