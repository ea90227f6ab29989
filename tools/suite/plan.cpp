#include "suite/plan.hpp"

#include <algorithm>
#include <animstep/base/parallel.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/readers.hpp>
#include <animstep/system/files.hpp>
#include <numeric>
#include <set>

#include "reports/escape.hpp"
#include "suite/capture_cases.hpp"
#include "suite/clip_cases.hpp"
#include "suite/engine_cases.hpp"
#include "suite/golden_names.hpp"
#include "suite/lint_cases.hpp"

namespace animstep::cli {
namespace {

bool has_wildcard(std::string_view text) { return text.find_first_of("*?") != std::string_view::npos; }

/// Each file is looked into, so they are taken side by side.
void keep_if(std::vector<std::string>& files, const std::function<bool(const std::string&)>& is_wanted) {
    parallel_for(files.size(), [&](std::size_t i) {
        if (!is_wanted(files[i])) files[i].clear();
    });
    std::erase(files, "");
}

/// One whose searches also leave out the folders that an entry excludes.
Project without_excluded(Project project, const SuiteEntry& entry) {
    for (const Phrase& pattern : entry.excluded) {
        if (project.source->has_folder(project.folder / pattern.text))
            project.left_out.push_back(project.folder / pattern.text);
    }
    return project;
}

/// Wildcards stay as they are.
Path goldens_of(const std::string& name, bool is_pattern = false) {
    Path folder;
    for (const std::string_view part : split(name, '/')) {
        if (!part.empty() && part != ".")
            folder /= is_pattern && has_wildcard(part) ? std::string(part) : escape_file_name(part);
    }
    return folder;
}

std::set<std::string> inputs_of(const Suite& suite, const SuiteEntry& entry, Plan& plan) {
    const Project project = without_excluded(suite.project, entry);
    const auto is_folder = [&](const Phrase& pattern) {
        return project.source->has_folder(project.folder / pattern.text);
    };
    std::set<std::string> excluded;
    for (const Phrase& pattern : entry.excluded) {
        // A search for a folder's clips never enters an excluded one, so it needn't be listed for that.
        if (is_folder(pattern) && std::ranges::all_of(entry.inputs, is_folder)) continue;
        for (std::string& file : suite.project.files(pattern.text + (is_folder(pattern) ? "/**" : "")))
            excluded.insert(std::move(file));
    }
    std::set<std::string> files;
    const std::size_t emptied_before = plan.emptied.size();
    for (const Phrase& pattern : entry.inputs) {
        const bool whole = is_folder(pattern);
        std::vector<std::string> found = whole ? project.assets(pattern.text) : suite.project.files(pattern.text);
        std::erase(found, suite.file.filename().string());
        plan.seen.insert(plan.seen.end(), found.begin(), found.end());
        keep_if(found, [&](const std::string& file) {
            const bool is_meant = !has_wildcard(pattern.text) || !entry.convert.empty();
            if (whole ? project.holds_animation(file) : is_meant || !project.is_still(file)) return true;
            // A file that was a clip, and that a slip has made unlike one, is an error and not a deletion.
            const Format* format = format_of_extension(file);
            return project.source->has_folder(suite.goldens / goldens_of(file)) &&
                   (format == nullptr || !format->mostly_still);
        });
        if (found.empty()) plan.emptied.push_back(pattern);
        std::erase_if(found, [&](const std::string& file) { return excluded.contains(file); });
        files.insert(found.begin(), found.end());
    }
    // A folder stands for whatever the other cases leave, which may be nothing.
    if (files.empty() && std::ranges::none_of(entry.inputs, is_folder) && !entry.inputs.empty() &&
        plan.emptied.size() == emptied_before)
        plan.emptied.push_back(entry.inputs[0]);
    plan.seen.insert(plan.seen.end(), excluded.begin(), excluded.end());
    return files;
}

/// Inputs whose names differ only in case would share a folder on Windows. Whichever has its folder already keeps it.
void place_goldens(const Suite& suite, std::vector<Job>& jobs) {
    const auto has_own = [&](const Job* job) {
        const Path own = suite.goldens / goldens_of(job->name);
        return suite.project.source->has_folder(own) && !os::is_in_wrong_case(own);
    };
    std::vector<Job*> in_turn(jobs.size());
    std::iota(in_turn.begin(), in_turn.end(), jobs.data());
    const auto folders = [&] {
        std::vector<std::string> names(in_turn.size());
        std::ranges::transform(in_turn, names.begin(), &Job::name);
        return distinct_labels(std::move(names));
    };
    std::vector<std::string> names = folders();
    if (!std::ranges::equal(names, in_turn, {}, {}, &Job::name)) {
        std::stable_partition(in_turn.begin(), in_turn.end(), has_own);
        names = folders();
    }
    for (std::size_t i = 0; i < in_turn.size(); ++i) {
        const bool keeps = names[i] == in_turn[i]->name || has_own(in_turn[i]);
        in_turn[i]->goldens = suite.goldens / goldens_of(keeps ? in_turn[i]->name : names[i]);
    }
}

}  // namespace

Plan plan_suite(const Suite& suite) {
    Plan plan;
    std::vector<Job>& jobs = plan.jobs;
    for (const SuiteEntry& entry : suite.entries) {
        const auto traces = std::make_shared<TraceSet>(suite, entry);
        // What a converter or a player does rests on files that we don't know of.
        for (const std::string& file : inputs_of(suite, entry, plan))
            jobs.push_back({.entry = &entry,
                            .traces = traces,
                            .name = file,
                            .path = suite.project.folder / file,
                            .run = run_clip_cases,
                            .may_be_cached = entry.convert.empty() && entry.player.empty()});
    }
    std::set<std::string> real_names;
    for (const Job& job : jobs) real_names.insert(job.name);
    std::map<std::string, int> uses;
    for (Job& job : jobs) {
        const std::string file = job.name;
        while (++uses[file] > 1 && real_names.contains(job.name = fmt::format("{}@{}", file, uses[file]))) {
        }
    }
    place_goldens(suite, jobs);
    for (Job& job : suite.kept_goldens ? std::span(jobs) : std::span<Job>())
        job.also_known_in = *suite.kept_goldens / goldens_of(job.name);
    plan.moves = follow_moves(suite, jobs);

    const std::size_t files = jobs.size();
    add_job_across_files(jobs);
    if (!suite.kept_goldens) {  // a game is built, and captured, from one version only
        add_game_jobs(suite, jobs);
        add_capture_jobs(suite, jobs);
    }
    for (Job& job : std::span(jobs).subspan(files)) {
        job.path = suite.file;
        job.goldens = suite.own_goldens() / escape_file_name(job.name);
    }
    for (std::size_t i = 0; i < jobs.size(); ++i) jobs[i].order = i;
    return plan;
}

std::vector<std::string> uncovered_files(const Suite& suite, const Plan& plan) {
    Diagnostics unreadable;  // which only matters where a pattern leads
    Project project = suite.project;
    project.unreadable = &unreadable;
    for (const SuiteEntry& entry : suite.entries) {
        project = without_excluded(project, entry);
        if (std::ranges::count(entry.inputs, ".", &Phrase::text) > 0) return {};
    }
    const std::set<std::string> seen(plan.seen.begin(), plan.seen.end());
    std::vector<std::string> files = project.assets(".");
    keep_if(files, [&](const std::string& file) { return !seen.contains(file) && project.holds_animation(file); });
    return files;
}

bool has_goldens(const Suite& suite, const std::string& pattern) {
    return !suite.project.source->find(suite.goldens, path_text(goldens_of(pattern, true) / "**"), {}).empty();
}

bool is_in_shard(const Job& job, const Shard& shard) {
    return std::stoll(hash_of(job.name).substr(0, 12), nullptr, 16) % shard.count == shard.index - 1;
}

Shard parse_shard(std::string_view text) {
    const std::vector<std::string_view> parts = split(text, '/');
    if (parts.size() != 2) fail("{} is not a shard; write it like 2/4, counting from 1", quote(text));
    const std::int64_t count = parse_integer(parts[1], 1, 100'000);
    return {parse_integer(parts[0], 1, count), count};
}

}  // namespace animstep::cli
