#include "suite/surface_golden.hpp"

#include <animstep/base/text.hpp>
#include <animstep/diff/diff.hpp>
#include <animstep/io/source.hpp>
#include <animstep/sequence/deform.hpp>
#include <animstep/system/files.hpp>

#include "suite/golden_names.hpp"
#include "suite/migrations/old_surfaces.hpp"

namespace animstep::cli {

SurfaceGolden::SurfaceGolden(const Job& job, const Asset& asset, Source& source)
    : job_(&job), clip_(asset.clips.data()), source_(&source), path_(job.goldens / surface_golden_name) {
    if (job.entry->diff.surface && source.has_file(path_)) bytes_ = source.read(path_, limits::file_bytes);
}

std::optional<bool> SurfaceGolden::mark() const {
    if (!job_->entry->diff.surface) return {};
    return std::ranges::any_of(scenes_of(*clip_), has_meshes);
}

bool SurfaceGolden::is_out_of_date() const {
    return mark() == true && bytes_ != write_surface_json(*clip_, job_->name);
}

void SurfaceGolden::rewrite() {
    bytes_ = write_surface_json(*clip_, job_->name);
    stored_.reset();
    write_file(path_, *bytes_);
    std::ignore = source_->hash(path_);  // so that the cache rests on the file as it now is
}

std::optional<std::string> SurfaceGolden::attach(Asset& golden) {
    if (!mark() || !golden.golden.surface) return {};
    const std::span<Sequence> scenes = scenes_of(golden.clips[0]);
    if (golden.golden.surface == false) {
        for (Sequence& scene : scenes) scene.geometry = std::make_shared<Geometry>();
        return {};
    }
    if (!bytes_) return fmt::format("the golden {} is missing", quote(path_text(path_)));
    if (attach_stored(scenes)) return {};
    return fmt::format("the golden {} is of another rig than this clip's", quote(path_text(path_)));
}

bool SurfaceGolden::note_what_it_lacks(Evidence& evidence) const {
    if (mark() != true || !stored_ || stored_->empty() || stored_->front().version == surface_version) return false;
    evidence.skip(
        "morph targets' names, double-sided faces and lines, since the golden is from an earlier release; "
        "`animstep test --update` adds that",
        checks::not_in_golden);
    return true;
}

bool SurfaceGolden::attach_stored(std::span<Sequence> scenes) {
    if (!stored_) {
        stored_ = parse_surface_json(bytes_.value_or(""), path_text(path_));
        for (std::size_t i = 0; i < std::min(stored_->size(), scenes_of(*clip_).size()); ++i) {
            if ((*stored_)[i].version < surface_version) fill_in_old_surface(scenes_of(*clip_)[i], (*stored_)[i]);
        }
    }
    bool fits = stored_->size() == scenes.size();
    for (std::size_t i = 0; fits && i < scenes.size(); ++i) fits = attach_surface((*stored_)[i], scenes[i]);
    return fits;
}

bool SurfaceGolden::matters_to(const Sequence& clip) {
    if (!bytes_) return false;
    Sequence with_stored = clip;
    try {
        // A clip that has lost a joint fails on that, whichever meshes are stored.
        if (!attach_stored(scenes_of(with_stored))) return false;
    } catch (const Error&) {
        return false;  // a damaged file holds nothing to keep
    }
    return !diff_clips(std::span(&with_stored, 1), std::span(&clip, 1), job_->entry->diff, pairings_).same();
}

}  // namespace animstep::cli
