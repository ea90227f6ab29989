#include "suite/run_job.hpp"

#include <animstep/formats/readers.hpp>
#include <utility>

#include "reports/escape.hpp"
#include "suite/golden_names.hpp"
#include "suite/hash.hpp"
#include "suite/run_case.hpp"

namespace animstep::cli {
namespace {

Asset load(const Suite& suite, const Job& job, JobResult& result) {
    if (!job.entry->convert.empty()) return load_converted(suite, job, job.entry->load, result.read);
    std::string bytes = read_animation_bytes(job.path);
    result.read.emplace_back(job.path, hash_of(bytes));
    return parse_asset(std::move(bytes), job.path, job.entry->load);
}

void run_clips(const Job& job, const JobOptions& options, const Asset& asset, JobResult& result) {
    const std::span<const Sequence> clips =
        job.entry->clip ? std::span(&find_clip(asset, job.entry->clip.value_or("")), 1) : asset.clips;
    std::vector<std::string> goldens;
    std::vector<std::string> labels(clips.size());
    std::ranges::transform(clips, labels.begin(), clip_label);
    labels = distinct_labels(std::move(labels));
    Warnings warnings = asset.warnings;
    result.complete = !options.names_only;
    for (const Sequence& clip : clips) {
        const std::string& label = labels[&clip - clips.data()];
        const std::string golden = escape_file_name(label);
        goldens.push_back(golden + ".json");
        if (job.entry->strip) goldens.push_back(golden + ".png");
        CaseResult each{asset.clips.size() == 1 ? job.name : job.name + "#" + label, job.path.string(), job.order};
        const bool wanted = options.wanted(each.name);
        if (wanted && !options.names_only) {
            each.warnings = std::exchange(warnings, {});
            run_case({job, options, asset, result.read}, clip, golden, each);
        }
        result.complete = result.complete && wanted && each.status == Status::passed;
        if (wanted) result.cases.push_back(std::move(each));
    }
    result.goldens = std::move(goldens);
}

}  // namespace

JobResult run_job(const Suite& suite, const Job& job, const JobOptions& options) {
    JobResult result;
    try {
        const Asset asset = load(suite, job, result);
        for (const Path& path : files_behind(asset)) {
            if (path != asset.file) result.read.emplace_back(path, hash_of_file(path));
        }
        run_clips(job, options, asset, result);
    } catch (const Error& error) {
        add_error(error, result.cases.emplace_back(CaseResult{job.name, job.path.string(), job.order}));
    }
    return result;
}

}  // namespace animstep::cli
