// One side of a branch as a Source: the disk, but for the files that git has to give.
#pragma once

#include <animstep/io/source.hpp>
#include <set>

#include "platform/git.hpp"

namespace animstep::cli {

/// What git ignores is the same on both sides. A pointer of Git LFS reads as its file, on the disk too.
class GitSource final : public Source {
public:
    GitSource(const Path& top, GitFiles files);

    std::string read(const Path& path, std::size_t limit) override;
    bool has_file(const Path& path) override;
    bool has_folder(const Path& path) override;
    std::vector<std::string> find(const Path& folder, const std::string& pattern, const FolderRules& rules) override;
    std::string hash(const Path& path) override;
    Path identity(const Path& path) override { return disk()->identity(path); }

    /// Throws the first Error that git gave. A reader takes that for a fault in the file, which it isn't.
    void require_all_read() const;

private:
    /// From the top, with links followed; "" for the top, and ".." at the start if it lies outside.
    std::string folder_name(const Path& folder);
    std::string name_of(const Path& path);
    std::string read_named(const Path& path, std::size_t limit, std::size_t links);
    std::string object_of(GitFiles::const_iterator file);

    Path top_;
    GitFiles files_;
    mutable std::mutex mutex_;
    std::map<std::string, std::string> folders_;
    std::mutex fetching_;
    std::map<std::string, std::string> small_objects_;
    std::optional<Error> failure_;
};

}  // namespace animstep::cli
