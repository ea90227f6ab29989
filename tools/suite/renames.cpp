#include "suite/renames.hpp"

#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/diff/lookalikes.hpp>
#include <animstep/formats/sequence_file/writer.hpp>
#include <animstep/system/files.hpp>
#include <set>

#include "suite/golden_names.hpp"
#include "suite/migrations/old_goldens.hpp"
#include "suite/stale.hpp"
#include "suite/surface_golden.hpp"

namespace animstep::cli {
namespace {

Asset read_stale_golden(const Path& path, const SuiteEntry& entry) {
    return parse_asset(read_bytes(path), path, {.units = entry.load.units, .up = entry.load.up});
}

/// The stale goldens of motion, as one entry's settings see them.
struct Orphans {
    std::vector<Path> paths;
    std::optional<Lookalikes> sketches;
};

Orphans orphans_for(const SuiteEntry& entry, const std::set<std::string>& stale) {
    Orphans orphans;
    std::vector<Sketch> sketches;
    for (const Path path : stale) {
        if (extension_of(path) != ".json" || path.filename() == surface_golden_name) continue;
        try {
            sketches.push_back(sketch_of(scenes_of(read_stale_golden(path, entry).clips[0])[0], entry.diff));
            orphans.paths.push_back(path);
        } catch (const Error&) {
            continue;  // a damaged golden is only stale
        }
    }
    orphans.sketches.emplace(std::move(sketches));
    return orphans;
}

/// Holds one file's clips against stale goldens.
class RenameJudge {
public:
    RenameJudge(const Job& job, const Asset& asset) : job_(&job), asset_(&asset) {}

    /// The change, if the clip would pass against this golden.
    std::optional<Finding> rename_from(const Path& path, const Sequence& clip, const CaseResult& result) {
        Asset golden = read_stale_golden(path, *job_->entry);
        Evidence unused;
        if (golden.golden.version < golden_version) fill_in_old_golden(*asset_, clip, golden.clips[0], unused);
        if (path.parent_path() != owner_.goldens) {
            owner_ = *job_;
            owner_.goldens = path.parent_path();
            surface_.reset();
        }
        SurfaceGolden& surface = surface_ ? *surface_ : surface_.emplace(owner_, *asset_, read_);
        if (surface.attach(golden)) return {};
        DiffOptions options = job_->entry->diff;
        options.surface = options.surface && golden.golden.surface.has_value();
        if (!diff_clips(golden.clips, std::span(&clip, 1), options, surface.pairings()).same()) return {};

        const std::string label = clip_label(golden.clips[0]);
        if (owner_.goldens == job_->goldens) return renamed_clip(label, clip_label(clip));
        std::string file = golden.golden.of;
        if (file.ends_with("#" + label)) file.resize(file.size() - label.size() - 1);
        const bool same_clip = label == clip_label(clip) || asset_->clips.size() == 1;
        return Finding{.check = checks::clip_renamed,
                       .subject = golden.golden.of,
                       .message = fmt::format("{} was renamed to {}", quote(same_clip ? file : golden.golden.of),
                                              quote(same_clip ? job_->name : result.name))};
    }

private:
    const Job* job_;
    const Asset* asset_;
    Job owner_;  // ours, with the folder of goldens that `surface_` is from
    FilesRead read_;
    std::optional<SurfaceGolden> surface_;
};

/// The golden, its strip, and the meshes of a folder that has no other clip left.
std::vector<std::string> take_goldens(const Path& path, std::set<std::string>& stale) {
    std::vector<std::string> taken;
    const auto take = [&](const Path& each) {
        if (stale.erase(path_text(each)) > 0) taken.push_back(path_text(each));
    };
    take(path);
    take(Path(path).replace_extension(".png"));
    const std::string folder = path_text(path.parent_path() / "");
    const Path meshes = path.parent_path() / surface_golden_name;
    auto other = stale.lower_bound(folder);
    if (other != stale.end() && *other == path_text(meshes)) ++other;
    if (other == stale.end() || !other->starts_with(folder)) take(meshes);
    return taken;
}

void follow_in_file(const Job& job, const Asset& asset, const std::map<std::string, CaseResult*>& cases,
                    Orphans& orphans, std::set<std::string>& stale) {
    std::vector<std::string> labels(asset.clips.size());
    std::ranges::transform(asset.clips, labels.begin(), clip_label);
    labels = distinct_labels(std::move(labels));
    RenameJudge judge(job, asset);
    for (std::size_t i = 0; orphans.sketches && i < labels.size(); ++i) {
        const auto found = cases.find(labels.size() == 1 ? job.name : fmt::format("{}#{}", job.name, labels[i]));
        if (found == cases.end()) continue;
        CaseResult& result = *found->second;
        const Sequence& clip = asset.clips[i];
        std::optional<Finding> rename;
        const auto orphan =
            orphans.sketches->claim(sketch_of(scenes_of(clip)[0], job.entry->diff), [&](std::size_t index) {
                if (stale.contains(path_text(orphans.paths[index])))
                    rename = judge.rename_from(orphans.paths[index], clip, result);
                return rename.has_value();
            });
        if (!orphan || !rename) continue;
        result.old_goldens = take_goldens(orphans.paths[*orphan], stale);
        const auto is_missing = [](const Message& each) { return each.kind == message_kinds::missing_golden; };
        if (std::erase_if(result.problems, is_missing) > 0)
            result.problems.push_back(
                with_finding({.text = rename->message, .file = result.file, .updatable = true}, *rename));
    }
}

}  // namespace

void follow_renames(const Suite& suite, std::span<const Job> jobs, const JobOptions& options, SuiteResult& result) {
    std::set<std::string> stale(result.stale.begin(), result.stale.end());
    std::map<std::string, std::map<std::string, CaseResult*>> lacking;
    for (CaseResult& each : result.cases) {
        if (each.lacked_golden) lacking[each.input][each.name] = &each;
    }
    std::map<const SuiteEntry*, Orphans> orphans;
    for (const Job& job : jobs) {
        if (stale.empty() || !lacking.contains(job.name)) continue;
        if (!orphans.contains(job.entry)) orphans.emplace(job.entry, orphans_for(*job.entry, stale));
        try {
            FilesRead read;
            follow_in_file(job, load_job(suite, job, options, read), lacking[job.name], orphans[job.entry], stale);
        } catch (const Error&) {
            continue;  // what can't be compared stays missing, and stale
        }
    }
    result.stale.assign(stale.begin(), stale.end());
    for (const CaseResult& each : result.cases) {
        if (each.updated) prune(suite.goldens, each.old_goldens);
    }
}

}  // namespace animstep::cli
