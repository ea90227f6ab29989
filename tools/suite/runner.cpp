#include "suite/runner.hpp"

#include <algorithm>
#include <animstep/base/parallel.hpp>
#include <animstep/base/text.hpp>
#include <animstep/io/source.hpp>
#include <atomic>
#include <utility>

#include "suite/cache.hpp"
#include "suite/engine_cases.hpp"
#include "suite/lint_cases.hpp"
#include "suite/other_suites.hpp"
#include "suite/renames.hpp"
#include "suite/stale.hpp"

namespace animstep::cli {
namespace {

bool is_of_file(const std::string& name, const std::string& file) {
    return name == file || name.starts_with(file + "#");
}

/// `files` are those of `options.cases` that name one.
bool is_wanted(const RunOptions& options, const std::string& name, std::span<const std::string> files = {}) {
    if (!options.cases.empty())
        return std::ranges::count(options.cases, name) > 0 ||
               std::ranges::any_of(files, [&](const std::string& file) { return is_of_file(name, file); });
    return options.filters.empty() || std::ranges::any_of(options.filters, [&](const std::string& filter) {
               return matches_pattern("*" + filter + "*", name);
           });
}

/// A file's clips aren't known until it is read, but a filter that names a file rules out the others.
bool names_file(const RunOptions& options, const Job& job) {
    if (!options.cases.empty())
        return std::ranges::any_of(options.cases, [&](const std::string& name) { return is_of_file(name, job.name); });
    return options.filters.empty() || std::ranges::any_of(options.filters, [&](const std::string& filter) {
               const std::size_t mark = filter.find('#');
               return matches_pattern("*" + filter + "*", job.name) ||
                      (mark != std::string::npos && matches_pattern("*" + filter.substr(0, mark), job.name));
           });
}

JobResult run_or_recall(const Suite& suite, const Job& job, const RunOptions& options,
                        const std::optional<Cache>& cache) {
    std::optional<JobResult> known = cache ? cache->find(job) : std::nullopt;
    // A gap may be one that an update fills.
    const auto has_gaps = [](const CaseResult& each) { return !each.evidence.gaps.empty(); };
    if (known && options.job.update && std::ranges::any_of(known->cases, has_gaps)) known.reset();
    if (known && options.job.pictures && std::ranges::any_of(known->cases, &CaseResult::warned)) known.reset();
    JobResult result = known ? std::move(*known) : run_job(suite, job, options.job);
    if (cache && !known) cache->store(job, result);
    std::vector<Path> inputs;
    for (const auto& [path, hash] : std::exchange(result.read, {})) inputs.push_back(path);
    options.on_inputs(inputs);
    for (CaseResult& each : result.cases) {
        each.input = job.name;
        each.clips_in_input = std::max<std::size_t>(result.clips.size(), 1);
        if (options.strict || job.entry->strict) hold_to_strict(each);
    }
    // A file that didn't load matters if the filter could have meant one of its clips by the file's name.
    std::erase_if(result.cases, [&](const CaseResult& each) {
        return result.goldens ? !options.job.wanted(each.name) : !names_file(options, job);
    });
    return result;
}

/// Whether the filter picks any case of these files. Their own names mostly settle it without reading them.
bool picks_any(const Suite& suite, std::span<const Job> jobs, const RunOptions& options) {
    if (options.cases.empty() &&
        std::ranges::any_of(jobs, [&](const Job& job) { return is_wanted(options, job.name); }))
        return true;
    return std::ranges::any_of(jobs, [&](const Job& job) {
        if (!options.cases.empty() && !names_file(options, job)) return false;
        const JobResult listed = run_job(suite, job, {.names_only = true, .wanted = options.job.wanted});
        return listed.goldens ? !listed.cases.empty() : names_file(options, job);
    });
}

/// A shard may be empty, but not all of them.
void require_cases(const Suite& suite, std::span<const Job> all_jobs, const RunOptions& options, SuiteResult& result) {
    if (result.cases.empty() && (options.shard.count == 1 || !picks_any(suite, all_jobs, options))) {
        fail("no case matches {}; `animstep test --list` names them all",
             quote(join(options.cases.empty() ? options.filters : options.cases, ", ")));
    }
    for (const std::string& name : options.cases) {
        const auto is_meant = [&](const CaseResult& each) { return each.input == name || is_of_file(name, each.name); };
        if (options.shard.count == 1 && std::ranges::none_of(result.cases, is_meant))
            fail("no case matches {}; `animstep test --list` names them all", quote(name));
    }
    for (const std::string& filter : options.filters.size() > 1 ? options.filters : std::vector<std::string>{}) {
        RunOptions alone{.filters = {filter}};
        alone.job.wanted = [&](const std::string& name) { return is_wanted(alone, name); };
        const bool used =
            std::ranges::any_of(result.cases, alone.job.wanted, &CaseResult::name) || picks_any(suite, all_jobs, alone);
        if (!used) result.evidence.skip(fmt::format("the filter {} matches no case", quote(filter)));
    }
}

void tell_inputs(const Suite& suite, std::span<const Job> jobs, const RunOptions& options) {
    std::vector<Path> inputs{suite.file};
    const TraceSet* told = nullptr;
    for (const Job& job : jobs) {
        if (!job.is_game) inputs.push_back(job.path);
        if (std::exchange(told, job.traces.get()) == job.traces.get()) continue;
        for (const std::string& name : job.traces->names()) inputs.emplace_back(job.traces->source_of(name));
    }
    options.on_inputs(inputs);
}

std::string fingerprint_of(std::span<const Job> jobs, const RunOptions& options) {
    std::string hash = hash_of(join(options.filters, "\n") + join(options.cases, "\n"));
    for (const Job& job : jobs) hash = hash_of(hash.append(job.name).append(job.entry->settings));
    return hash;
}

}  // namespace

SuiteResult run_suite(const Suite& suite, RunOptions options) {
    std::vector<Job> all_jobs = plan_jobs(suite);
    std::vector<std::string> files = options.cases;
    std::erase_if(files, [&](const std::string& name) { return std::ranges::count(all_jobs, name, &Job::name) == 0; });
    options.job.wanted = [&](const std::string& name) { return is_wanted(options, name, files); };
    std::optional<Job> across = job_across_files(all_jobs);
    std::ranges::move(game_jobs(suite, all_jobs.size() + 1), std::back_inserter(all_jobs));
    tell_inputs(suite, all_jobs, options);
    if (across) all_jobs.insert(std::ranges::find(all_jobs, true, &Job::is_game), std::move(*across));
    std::vector<Job> jobs = all_jobs;
    SuiteResult result{.pruned = options.prune, .shard = options.shard, .fingerprint = fingerprint_of(jobs, options)};
    result.strict = options.strict || std::ranges::any_of(suite.entries, &SuiteEntry::strict);
    OwnedGoldens owned;
    for (const Job& job : jobs) owned[job.goldens];
    std::erase_if(jobs, [&](const Job& job) {
        return !is_in_shard(job, options.shard) || (!options.cases.empty() && !names_file(options, job));
    });
    std::optional<Cache> cache;
    if (options.cache) cache.emplace(*options.cache, suite.folder);

    UnusedRules unused;
    for (const Job& job : jobs) unused.expect(job.entry->rules);
    std::map<std::size_t, JobResult> waiting;  // done, behind an earlier file that isn't
    std::atomic<std::size_t> next = 0;
    std::size_t reported = 0;
    std::mutex mutex;
    if (options.on_progress) options.on_progress({}, 0, jobs.size());
    parallel_for(jobs.size(), [&](std::size_t /*slot*/) {
        const std::size_t index = next++;  // in order, whichever slot the scheduler picked
        JobResult done = run_or_recall(suite, jobs[index], options, cache);
        const std::scoped_lock lock(mutex);
        waiting.emplace(index, std::move(done));
        while (auto ready = waiting.extract(reported)) {
            JobResult& job = ready.mapped();
            unused.offer(jobs[reported].entry->rules, jobs[reported].name, job.clips);
            owned[jobs[reported++].goldens] = std::move(job.goldens);
            if (options.on_progress) options.on_progress(job.cases, reported, jobs.size());
            std::ranges::move(job.cases, std::back_inserter(result.cases));
        }
    });
    require_cases(suite, all_jobs, options, result);
    if (jobs.size() == all_jobs.size()) unused.report(result.evidence);
    if (jobs.size() == all_jobs.size() && options.filters.empty() && options.cases.empty() && !options.job.names_only)
        note_idle_engines(suite, result);
    if (options.job.update) sign_goldens(suite);
    // CTest runs one case at a time, and a strict suite has to fail there too when a clip has gone.
    const bool lists_stale = !options.job.names_only && (options.cases.empty() || (result.strict && !options.prune));
    if (lists_stale || std::ranges::any_of(result.cases, &CaseResult::lacked_golden)) {
        owned.erase(Path());  // of the case across files
        result.stale = find_stale(suite.goldens, owned);
        spare_other_suites(suite, result.stale);
        follow_renames(suite, jobs, options.job, result);
    }
    // The accepted cases are not at fault for what others left behind.
    if (!lists_stale || (options.job.update && !options.cases.empty())) result.stale.clear();
    if (options.prune) prune(suite.goldens, result.stale);
    return result;
}

}  // namespace animstep::cli
