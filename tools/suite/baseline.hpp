// What one input's clips are compared with: their goldens. Nothing else in a run knows what those hold.
#pragma once

#include "suite/job.hpp"
#include "suite/page_scenery.hpp"
#include "suite/surface_golden.hpp"

namespace animstep::cli {

/// One clip of an input, and the name that its goldens have.
struct NamedClip {
    const Sequence* clip = nullptr;
    std::string label;      ///< unique among the file's, on every system
    std::string case_name;  ///< "hero.glb#Run"
    std::string own_label;  ///< what an update makes the label, if the clip was renamed
};

/// Those that the job's entry tests. One whose id is in `recorded` keeps the label that it has there.
[[nodiscard]] std::vector<NamedClip> named_clips(const Job& job, const Asset& asset, Source& source,
                                                 const std::map<std::string, std::string>& recorded = {});

[[nodiscard]] Finding missing_golden(const Path& path);

/// Its arguments outlive it.
class Baseline {
public:
    Baseline(const Suite& suite, const Job& job, const Content& asset, Source& source);

    /// The names of the clips' goldens within the job's folder.
    [[nodiscard]] std::vector<std::string> files_of(std::span<const NamedClip> clips) const;

    [[nodiscard]] bool has(const std::string& label) const { return source_->has_file(motion_path(label)); }

    /// Adds what differs to the result, with pictures of it if `draws`. Returns whether the golden is from a release
    /// that recorded which gaps were known. A damaged golden is a finding, which `accept` mends.
    bool compare(const NamedClip& named, bool draws, CaseResult& result);

    /// Writes the clip's goldens of motion and picture, where `compared` found them wrong or wanting.
    void accept(const NamedClip& named, const CaseResult& compared) const;

    /// A golden of motion from any folder, and whether the clip would pass against it there.
    [[nodiscard]] static Asset read_motion(Source& source, const Path& path, const SuiteEntry& entry);
    [[nodiscard]] bool matches(const Path& path, const Sequence& clip);

    /// Returns the golden's version.
    int compare_motion(const Path& path, const Sequence& clip, bool draws, CaseResult& result);

    /// On its rig and among its sprites, for the page.
    [[nodiscard]] Sequence as_shown(const Sequence& clip);

    /// Which the input's clips share.
    [[nodiscard]] SurfaceGolden& surface() { return surface_; }

private:
    [[nodiscard]] Path motion_path(const std::string& label) const;
    [[nodiscard]] DrawnSheet draw(const Sequence& clip, const std::optional<Framing>& pinned) const;
    void compare_strip(const Path& path, const Sequence& clip, bool is_old, bool draws, CaseResult& result) const;

    const Job* job_;
    const Content* asset_;
    Source* source_;
    SurfaceGolden surface_;
    PageScenery scenery_;
};

}  // namespace animstep::cli
