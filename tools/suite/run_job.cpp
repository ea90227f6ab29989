#include "suite/run_job.hpp"

#include <animstep/base/text.hpp>
#include <animstep/formats/readers.hpp>
#include <animstep/io/source.hpp>
#include <animstep/system/files.hpp>
#include <utility>

#include "reports/escape.hpp"
#include "reports/next_steps.hpp"
#include "suite/engine_cases.hpp"
#include "suite/golden_names.hpp"
#include "suite/lint_cases.hpp"
#include "suite/run_case.hpp"

namespace animstep::cli {
namespace {

Asset load(const Suite& suite, const Job& job, const JobOptions& options, FilesRead& read) {
    LoadOptions loading = job.entry->load;
    loading.surfaces = job.entry->diff.surface || job.entry->lint;
    if (options.names_only) loading.meshes = false;
    if (!job.entry->convert.empty()) return load_converted(suite, job, loading, read);
    const auto source = std::make_shared<RecordingSource>(disk());
    loading.source = source;
    Asset asset = load_asset(job.path, loading);
    for (const auto& [path, state] : source->reads()) read.emplace_back(path, disk()->hash(path));
    return asset;
}

/// A clip with a golden that this update leaves as it is.
struct LeftOut {
    const Sequence* clip;
    std::string label;
    bool fails_lint = false;
};

std::vector<LeftOut> run_clips(const Job& job, const JobOptions& options, const Asset& asset, SurfaceGolden& surface,
                               JobResult& result) {
    std::vector<LeftOut> left_out;
    const std::span<const Sequence> clips =
        job.entry->clip ? std::span(&find_clip(asset, job.entry->clip.value_or("")), 1) : asset.clips;
    std::vector<std::string> goldens;
    // While the surface isn't looked at, its golden is kept for the day that it is again.
    if (surface.mark() != false) goldens.emplace_back(surface_golden_name);
    std::vector<std::string> labels(clips.size());
    std::ranges::transform(clips, labels.begin(), clip_label);
    result.clips = labels;
    labels = distinct_labels(std::move(labels));
    std::vector<std::string> warnings;
    for (const Diagnostic& each : asset.diagnostics) warnings.push_back(to_string(each));
    const std::optional<LintPlan>& lint = job.entry->lint;
    const std::vector<Verdict> linted =
        lint && !options.names_only ? lint_asset(*lint, asset, clips) : std::vector<Verdict>{};
    // What a player does rests on files that we don't know of, so its results are never remembered.
    result.complete = !options.names_only && !job.entry->engines.player;
    for (const Sequence& clip : clips) {
        const std::string& label = labels[&clip - clips.data()];
        const std::string golden = escape_file_name(label);
        goldens.push_back(golden + ".json");
        if (job.entry->strip) goldens.push_back(golden + ".png");
        CaseResult each{asset.clips.size() == 1 ? job.name : job.name + "#" + label, path_text(job.path), job.order};
        const bool wanted = options.wanted(each.name);
        bool fails_lint = false;
        if (wanted && !options.names_only) {
            each.warnings = std::exchange(warnings, {});
            if (lint) add_lint(linted[&clip - clips.data()], options.pictures ? &clip : nullptr, each);
            fails_lint = each.status != Status::passed;
            if (options.update && fails_lint) {
                each.problems.push_back({"its golden is left as it was until lint passes", each.file});
            } else {
                run_case({job, options, asset, surface, result.read}, clip, golden, each);
            }
            for (Message& problem : each.problems) problem.updatable = problem.updatable && !fails_lint;
            if (options.pictures) add_players(clip, each);
        }
        if (std::error_code ignored;
            options.update && (!wanted || fails_lint) && exists(job.goldens / (golden + ".json"), ignored))
            left_out.push_back({&clip, label, fails_lint});
        result.complete = result.complete && wanted && each.status == Status::passed;
        if (wanted) result.cases.push_back(std::move(each));
        if (options.advance) options.advance(1.0 / static_cast<double>(clips.size()));
    }
    result.goldens = std::move(goldens);
    return left_out;
}

/// In place of the differences that only new meshes would settle.
void blame_shared_meshes(const Job& job, const LeftOut& other, CaseResult& result) {
    if (std::erase_if(result.problems, [](const Message& each) { return each.updatable; }) == 0) return;
    const std::string whole = command_line(std::array<std::string, 3>{"--update", "--case", job.name});
    result.problems.push_back(
        {fmt::format("its new meshes are not accepted, because they change the clip {} too; {}", quote(other.label),
                     other.fails_lint ? "mend what lint finds in that first"
                                      : fmt::format("accept the whole file, with `{}`", whole)),
         result.file});
}

/// Once any clip's change is accepted, so are the meshes, unless that would accept a change in a clip that was left
/// out. Either way, every clip has to be held against the meshes that are then stored.
void update_surface(const Job& job, JobOptions options, const Asset& asset, std::span<const LeftOut> left_out,
                    SurfaceGolden& surface, JobResult& result) {
    if (std::ranges::count(result.cases, true, &CaseResult::updated) == 0 || !surface.is_out_of_date()) return;

    const auto other =
        std::ranges::find_if(left_out, [&](const LeftOut& each) { return surface.matters_to(*each.clip); });
    options.update = other == left_out.end();
    if (options.update) surface.rewrite();
    std::vector<CaseResult> first = std::exchange(result.cases, {});
    run_clips(job, options, asset, surface, result);
    for (std::size_t i = 0; i < first.size(); ++i) {
        CaseResult& each = result.cases[i];
        if (!options.update && !first[i].updated) {
            each = std::move(first[i]);
            continue;
        }
        if (!options.update) blame_shared_meshes(job, *other, each);
        each.updated = each.updated || first[i].updated;
        each.lacked_golden = first[i].lacked_golden;
    }
}

}  // namespace

Asset load_job(const Suite& suite, const Job& job, const JobOptions& options, FilesRead& read) {
    return load(suite, job, options, read);
}

JobResult run_job(const Suite& suite, const Job& job, const JobOptions& options) {
    if (job.is_game) return run_game_job(suite, job, options);
    if (job.path.empty()) return lint_across_files(suite, job, options);
    JobResult result;
    try {
        const Asset asset = load_job(suite, job, options, result.read);
        SurfaceGolden surface(job, asset, result.read);
        const std::vector<LeftOut> left_out = run_clips(job, options, asset, surface, result);
        update_surface(job, options, asset, left_out, surface, result);
    } catch (const Error& error) {
        add_error(error, result.cases.emplace_back(CaseResult{job.name, path_text(job.path), job.order}));
    }
    return result;
}

}  // namespace animstep::cli
