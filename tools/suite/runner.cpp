#include "suite/runner.hpp"

#include <algorithm>
#include <animstep/base/parallel.hpp>
#include <animstep/base/text.hpp>
#include <atomic>

#include "reports/causes.hpp"
#include "suite/cache.hpp"
#include "suite/other_suites.hpp"
#include "suite/plan.hpp"
#include "suite/renames.hpp"
#include "suite/selection.hpp"
#include "suite/stale.hpp"

namespace animstep::cli {
namespace {

/// A pattern that never matched is a slip. One whose files were deleted is known from the update that removes their
/// goldens, and until then those fail the run.
void excuse_emptied(const Suite& suite, const Plan& plan, bool updates) {
    Source& source = *suite.project.source;
    KnownFile file(suite.own_goldens(), suite.file.filename().string());
    file.read(source, updates);
    const std::vector<Known> known = file.of({});
    CaseResult emptied;
    for (const Phrase& pattern : plan.emptied) {
        const auto is_it = [&](const Known& each) { return each.like.subject == pattern.text; };
        if (std::ranges::none_of(known, is_it) && !has_goldens(suite, pattern.text))
            fail_at(
                pattern.where,
                "{} matches no file with an animation, or `exclude` leaves none; paths are relative to the suite file",
                quote(pattern.text));
        emptied.verdict.findings.push_back({.check = checks::not_covered,
                                            .subject = pattern.text,
                                            .message = "its files were deleted",
                                            .severity = Severity::error});
    }
    if (!updates) return;
    file.settle({}, Accepting::changes, emptied);
    file.write(source);
}

JobResult run_or_recall(const Suite& suite, const Job& job, const JobOptions& options,
                        const std::optional<Cache>& cache) {
    std::optional<JobResult> result = cache ? cache->find(job, options) : std::nullopt;
    if (!result) {
        result = run_job(suite, job, options);
        if (cache && !options.names_only) cache->store(job, *result);
    }
    result->read = {};
    return std::move(*result);
}

std::vector<JobResult> run_jobs(const Suite& suite, std::span<const Job> jobs, const Selection& selection,
                                const RunOptions& options) {
    std::optional<Cache> cache;
    if (options.cache) cache.emplace(*options.cache, suite.project);
    std::vector<JobResult> results(jobs.size());
    std::vector<bool> done(jobs.size());
    std::atomic<std::size_t> next = 0;
    std::size_t reported = 0;
    std::mutex mutex;
    if (options.on_progress) options.on_progress({}, 0, jobs.size());
    parallel_for(jobs.size(), [&](std::size_t /*slot*/) {
        const std::size_t index = next++;  // in order, whichever slot the scheduler picked
        JobResult& result = results[index] = run_or_recall(suite, jobs[index], options.job, cache);
        std::erase_if(result.cases, [&](const CaseResult& each) {
            return result.loaded() ? !selection.has_case(each.name) : !selection.names_file(jobs[index]);
        });
        const std::scoped_lock lock(mutex);
        for (done[index] = true; reported < jobs.size() && done[reported]; ++reported) {
            if (options.on_progress) options.on_progress(results[reported].cases, reported + 1, jobs.size());
        }
    });
    return results;
}

/// What this run's cases don't meet, another shard's may, so it reads those files' names until one does.
void drop_met_elsewhere(const Suite& suite, std::span<const Job> others, std::vector<Demand>& demands) {
    for (const Job& job : others) drop_met(job, std::array{Listing{job.name}}, demands);
    constexpr std::size_t batch = 16;
    for (std::size_t first = 0; first < others.size() && !demands.empty(); first += batch) {
        std::vector<JobResult> results(std::min(batch, others.size() - first));
        parallel_for(results.size(), [&](std::size_t i) {
            results[i] = run_job(suite, others[first + i], {.names_only = true, .needs_meshes = false});
        });
        for (std::size_t i = 0; i < results.size(); ++i) drop_met(others[first + i], results[i].listed, demands);
    }
}

std::string fingerprint_of(std::span<const Job> jobs, const RunOptions& options) {
    std::string hash = hash_of(join(options.filters, "\n") + join(options.cases, "\n"));
    for (const Job& job : jobs) hash = hash_of(hash.append(job.name).append(job.entry->as_written));
    return hash;
}

}  // namespace

std::vector<std::string> unmet_demands(const Suite& suite) {
    std::vector<Demand> demands = demands_of(suite);
    if (!demands.empty()) drop_met_elsewhere(suite, plan_suite(suite).jobs, demands);
    std::vector<std::string> sentences(demands.size());
    std::ranges::transform(demands, sentences.begin(), &Demand::unmet);
    return sentences;
}

SuiteResult run_suite(const Suite& suite, RunOptions options) {
    Plan plan = plan_suite(suite);
    // An update of some cases leaves a moved file's goldens where they are, and they are still found there.
    if (options.job.updates() && options.cases.empty() && options.filters.empty() && options.shard.count == 1)
        move_goldens(suite, plan.moves, plan.jobs);
    const bool is_whole = !suite.kept_goldens;
    if (is_whole) excuse_emptied(suite, plan, options.job.updates() || options.prune);
    const Selection selection(options.filters, options.cases, plan.jobs);
    options.job.wanted = [&](const std::string& name) { return selection.has_case(name); };
    std::vector<Job> jobs;
    std::vector<Job> others;
    for (const Job& job : plan.jobs) {
        std::ignore = job.traces->hash();  // a trace that isn't there is the suite's fault, and not each clip's
        if (selection.may_mean(job)) (is_in_shard(job, options.shard) ? jobs : others).push_back(job);
    }
    std::vector<JobResult> results = run_jobs(suite, jobs, selection, options);
    const auto has_no_case = [](const JobResult& each) { return each.listed.empty(); };
    SuiteResult whole{.pruned = options.prune,
                      .shard = options.shard,
                      .fingerprint = fingerprint_of(plan.jobs, options),
                      .may_be_empty = jobs.size() == plan.jobs.size() && std::ranges::all_of(results, has_no_case)};

    const auto unmet = [&](std::vector<Demand> demands) {
        for (std::size_t i = 0; i < jobs.size(); ++i) drop_met(jobs[i], results[i].listed, demands);
        drop_met_elsewhere(suite, others, demands);
        return demands;
    };
    const std::vector<Demand> unpicked = is_whole ? unmet(selection.demands()) : std::vector<Demand>{};
    for (const Demand& pick : unpicked) {
        if (!options.cases.empty() || unpicked.size() == options.filters.size())
            fail("no case matches {}; `animstep test --list` names them all", quote(pick.unmet));
        whole.evidence.skip(fmt::format("the filter {} matches no case", quote(pick.unmet)), checks::not_judged);
    }
    // The first shard speaks for the suite as a whole.
    if (is_whole && options.cases.empty() && options.shard.index == 1 && !options.job.names_only) {
        for (const Demand& demand : unmet(demands_of(suite))) whole.evidence.skip(demand.unmet, checks::not_judged);
        if (const std::vector<std::string> files = uncovered_files(suite, plan); !files.empty())
            whole.evidence.skip(fmt::format("no case covers {}; name {} under `inputs`, or under `exclude`",
                                            first_few(files, 10), files.size() == 1 ? "it" : "them"),
                                checks::not_covered);
    }

    if (is_whole && options.job.updates()) sign_goldens(suite);
    if (options.job.compares && !options.job.names_only) {
        OwnedGoldens owned{{suite.own_goldens(), std::nullopt}};
        for (const Job& job : plan.jobs) owned[job.goldens];
        for (std::size_t i = 0; i < jobs.size(); ++i) owned[jobs[i].goldens] = std::move(results[i].goldens);
        whole.stale = find_stale(suite.goldens, owned);
        if (is_whole) spare_other_suites(suite, whole.stale);
        follow_renames(suite, jobs, options.job, results, whole.stale);
        // The accepted cases are not at fault for what others left behind.
        // And a file that another shard has still to record may turn out to own them, under a new name.
        const auto is_unrecorded = [&](const Job& job) {
            return !suite.project.source->has_folder(job.goldens) && job.path != suite.file;
        };
        if ((options.job.updates() || options.prune) &&
            (!options.cases.empty() || std::ranges::any_of(others, is_unrecorded)))
            whole.stale.clear();
        if (options.prune) prune(suite.goldens, whole.stale);
    }
    for (JobResult& result : results)
        std::ranges::move(std::exchange(result.cases, {}), std::back_inserter(whole.cases));
    return whole;
}

}  // namespace animstep::cli
