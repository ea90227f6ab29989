// Gives the assets that a Unity file refers to the names that the editor shows, and finds those that are missing.
#pragma once

#include <animstep/project/unity/index.hpp>

namespace animstep {

/// Its arguments outlive it.
class AssetNamer {
public:
    /// `own` is the file that has the references, if it is one of objects.
    AssetNamer(UnityIndex& index, Source& user, std::string file, UnityFile* own, std::vector<Finding>& faults)
        : index_(&index), user_(&user), file_(std::move(file)), own_(own), faults_(&faults) {}

    [[nodiscard]] FoundAsset find(const UnityRef& asset, bool is_clip) const;

    /// One that adds to `references`, and blames `clip`, or with none the setup. `of_clips` says that a reference into
    /// a model can only be to a clip.
    [[nodiscard]] NameAsset into(References& references, bool of_clips = false, const std::string& clip = {}) const;

    /// Puts names in place of the ids in a clip's keys, events and settings.
    void name_all(Sequence& clip) const;

private:
    UnityIndex* index_;
    Source* user_;
    std::string file_;
    UnityFile* own_;
    std::vector<Finding>* faults_;
};

}  // namespace animstep
