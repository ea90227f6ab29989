#include "suite/plan.hpp"

#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/io/source.hpp>
#include <animstep/system/child.hpp>
#include <animstep/system/files.hpp>
#include <numeric>
#include <set>

#include "reports/escape.hpp"
#include "suite/engine_projects.hpp"
#include "suite/golden_names.hpp"

namespace animstep::cli {
namespace {

std::vector<std::string> matches_of(const Suite& suite, const Pattern& pattern, bool may_be_none = false) {
    std::vector<std::string> files = disk()->find(suite.folder, pattern.text,
                                                  {[&](const Path& each) {
                                                       std::error_code none;
                                                       return equivalent(each, suite.goldens, none);
                                                   },
                                                   nullptr});
    std::erase(files, suite.file.filename().string());
    if (files.empty() && !may_be_none)
        fail_at(pattern.where, "{} matches no file; paths are relative to the suite file", quote(pattern.text));
    return files;
}

Path goldens_of(const Suite& suite, const std::string& name) {
    Path folder = suite.goldens;
    for (const std::string_view part : split(name, '/')) {
        if (!part.empty()) folder /= escape_file_name(part);
    }
    return folder;
}

/// Inputs whose names differ only in case would share a folder on Windows. Whichever has its folder already keeps it.
void place_goldens(const Suite& suite, std::vector<Job>& jobs) {
    std::vector<Job*> in_turn(jobs.size());
    std::iota(in_turn.begin(), in_turn.end(), jobs.data());
    const auto folders = [&] {
        std::vector<std::string> names(in_turn.size());
        std::ranges::transform(in_turn, names.begin(), &Job::name);
        return distinct_labels(std::move(names));
    };
    std::vector<std::string> names = folders();
    if (!std::ranges::equal(names, in_turn, {}, {}, &Job::name)) {
        std::error_code ignored;
        std::stable_partition(in_turn.begin(), in_turn.end(),
                              [&](const Job* job) { return exists(goldens_of(suite, job->name), ignored); });
        names = folders();
    }
    for (std::size_t i = 0; i < in_turn.size(); ++i) {
        const Path own = goldens_of(suite, in_turn[i]->name);
        std::error_code ignored;
        // An earlier release gave each its own name.
        const bool keeps = names[i] == in_turn[i]->name || (exists(own, ignored) && !os::is_in_wrong_case(own));
        in_turn[i]->goldens = keeps ? own : goldens_of(suite, names[i]);
    }
}

}  // namespace

TraceSet::TraceSet(const Suite& suite, const SuiteEntry& entry) : folder_(suite.folder), settings_(&entry) {
    std::string all;
    for (const Pattern& pattern : entry.traces) {
        const bool generated = pattern.text.starts_with("gen:");
        for (const std::string& name : generated ? std::vector{pattern.text} : matches_of(suite, pattern)) {
            names_.push_back(name);
            all += name + (generated ? "" : disk()->hash(source_of(name))) + "\n";
        }
    }
    hash_ = hash_of(all);
}

std::string TraceSet::source_of(const std::string& name) const {
    return name.starts_with("gen:") ? name : path_text(folder_ / name);
}

const TraceSet::Loaded& TraceSet::load(const std::string& name) {
    const std::scoped_lock lock(mutex_);
    if (const auto found = loaded_.find(name); found != loaded_.end()) return found->second;
    Capture capture = load_capture(source_of(name), settings_->capture);
    Trace trace = take_trace(capture, settings_->stream);
    return loaded_.emplace(name, Loaded{std::move(trace), capture.warnings}).first->second;
}

std::vector<Job> plan_jobs(const Suite& suite, bool only_goldens) {
    std::vector<Job> jobs;

    for (const SuiteEntry& entry : suite.entries) {
        if (entry.inputs.empty()) continue;
        std::set<std::string> files;
        for (const Pattern& pattern : entry.inputs) {
            std::vector<std::string> found = matches_of(suite, pattern, only_goldens);
            if (pattern.text.find_first_of("*?") != std::string::npos)
                std::erase_if(found, [&](const std::string& file) { return is_still_scene(suite.folder / file); });
            if (found.empty() && !only_goldens)
                fail_at(pattern.where, "{} matches no file with an animation", quote(pattern.text));
            files.insert(found.begin(), found.end());
        }
        for (const Pattern& pattern : entry.excluded) {
            for (const std::string& file : disk()->find(suite.folder, pattern.text,
                                                        {[&](const Path& each) {
                                                             std::error_code none;
                                                             return equivalent(each, suite.goldens, none);
                                                         },
                                                         nullptr}))
                files.erase(file);
        }
        if (files.empty() && !only_goldens) fail_at(entry.excluded[0].where, "`exclude` leaves this case no inputs");
        const auto traces = only_goldens ? nullptr : std::make_shared<TraceSet>(suite, entry);
        const std::string converter =
            entry.convert.empty() ? "" : disk()->hash(os::find_program(entry.convert[0], suite.folder));
        for (const std::string& file : files)
            jobs.push_back({&entry, traces, file, suite.folder / file, {}, jobs.size(), converter});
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
    return jobs;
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
