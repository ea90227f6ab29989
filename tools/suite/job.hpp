// The unit that a suite runs, caches and shards: a file's clips, the checks across files, or a game.
#pragma once

#include "reports/suite_result.hpp"
#include "suite/known_file.hpp"
#include "suite/trace_set.hpp"

namespace animstep::cli {

struct JobRun;

struct Job {
    const SuiteEntry* entry = nullptr;
    std::shared_ptr<TraceSet> traces;
    std::string name;  ///< a file's path from the suite's folder; "@2" follows when an earlier entry has the file too
    Path path;
    Path goldens;                  ///< its own folder, which may be that of a name that it had before
    Path also_known_in;            ///< the team's own folder, where `goldens` is a revision's
    std::vector<std::string> ids;  ///< what its engine knows the file by
    bool has_old_goldens = false;  ///< they are from a release that read no projects
    std::size_t order = 0;
    std::function<void(JobRun&)> run;
    bool may_be_cached = true;
    std::string rests_on;  ///< what the result depends on, besides the entry and the files that it reads
};

struct JobOptions {
    Accepting accepts = Accepting::nothing;
    bool compares = true;   ///< with the goldens, which an update then writes
    bool strict = false;    ///< whatever the suite says
    bool pictures = false;  ///< draw each failure, for an HTML report
    bool names_only = false;
    bool needs_meshes = true;  ///< to tell which goldens a file owns, even where it only lists names
    std::function<bool(const std::string&)> wanted = [](const std::string& /*name*/) { return true; };
    std::function<void(double)> advance;  ///< told, from any thread, of each further share of a job that is done
    std::vector<Known> inherited;         ///< from the names that its clips had before

    [[nodiscard]] bool updates() const { return accepts != Accepting::nothing; }
};

/// A case that a job has, whether or not it was wanted.
struct Listing {
    std::string name;
    std::string clip;  ///< empty for a case that is no clip's
    bool has_events = false;
    std::vector<std::uint32_t> machine_rules;  ///< the lines of those that are about its machines
};

struct JobResult {
    std::vector<CaseResult> cases;
    std::vector<Listing> listed{{}};                  ///< one with no name, if its file did not load
    std::optional<std::vector<std::string>> goldens;  ///< the names that it owns in its folder; nothing keeps them all
    Reads read;

    [[nodiscard]] bool loaded() const { return listed.empty() || !listed[0].name.empty(); }
};

/// What a job's function works with.
struct JobRun {
    const Suite& suite;
    const Job& job;
    const JobOptions& options;
    std::shared_ptr<RecordingSource> source;
    KnownFile known;
    JobResult result;

    [[nodiscard]] CaseResult new_case(const std::string& name) const;

    /// For a job that is one case: lists it, and if it is wanted has `judge` fill it.
    void add_only_case(const std::function<void(CaseResult&)>& judge);
};

/// Bad input becomes a case with the status `error`.
[[nodiscard]] JobResult run_job(const Suite& suite, const Job& job, const JobOptions& options);

/// Converts the job's file if need be, and loads it: as its goldens had it, unless the run `updates` those.
[[nodiscard]] Content load_input(const Suite& suite, const Job& job, std::shared_ptr<Source> source, bool with_meshes,
                                 Wanted wanted, bool updates = false);

[[nodiscard]] Finding as_finding(const Error& error);

}  // namespace animstep::cli
