// The golden of an input's meshes, which all its clips share.
#pragma once

#include <animstep/base/verdict.hpp>
#include <animstep/formats/asset.hpp>
#include <animstep/formats/sequence_file/surface_file.hpp>

#include "suite/job.hpp"

namespace animstep::cli {

class SurfaceGolden {
public:
    /// Reads it, if the job compares surfaces and it is there.
    SurfaceGolden(const Job& job, const Asset& asset, Source& source);

    /// For a clip's golden: whether the input has meshes, or nothing if the job doesn't look at them.
    [[nodiscard]] std::optional<bool> mark() const;

    /// Whether the input has meshes, and the file doesn't hold exactly those.
    [[nodiscard]] bool is_out_of_date() const;

    /// Whether the stored meshes would deform otherwise than the input's in this clip.
    [[nodiscard]] bool matters_to(const Sequence& clip);

    void rewrite();

    /// Gives a clip's golden the meshes that it was made with. Returns why it can't, if it should have some.
    /// Throws Error for a damaged file.
    [[nodiscard]] std::optional<std::string> attach(Asset& golden);

    /// After `attach`. Returns whether an earlier release wrote it, so that an update is due.
    bool note_what_it_lacks(Evidence& evidence) const;

    [[nodiscard]] const Path& path() const { return path_; }
    [[nodiscard]] SurfacePairings& pairings() { return pairings_; }

private:
    bool attach_stored(std::span<Sequence> scenes);

    const Job* job_;
    const Sequence* clip_;
    Source* source_;
    Path path_;
    std::optional<std::string> bytes_;
    std::optional<std::vector<StoredSurface>> stored_;  // parsed when first needed
    SurfacePairings pairings_;
};

}  // namespace animstep::cli
