// What the user's own git says of a repository. Nothing here writes to its index or its working tree.
#pragma once

#include <animstep/io/files.hpp>
#include <map>

namespace animstep::cli {

/// A file as some commit has it.
struct GitFile {
    Path repository;  ///< the top of the one that has the object, which may be a submodule
    std::string object;
    std::string commit;
    bool is_link = false;
};

/// By their paths from the top of the repository, files that aren't as on the disk. Nothing stands for one that is
/// absent.
using GitFiles = std::map<std::string, std::optional<GitFile>>;

/// How a working tree differs from the commit at which it left a revision.
struct Branch {
    Path top;
    std::string base;                  ///< the commit
    std::vector<std::string> changed;  ///< staged and untracked files too
    std::vector<std::string> unchanged;
    GitFiles before;
    GitFiles now;                   ///< those that a sparse checkout leaves out
    std::vector<std::string> gaps;  ///< what has changed and can't be read
};

/// Throws Error, with the command that mends it, for an unknown revision, a shallow clone and a missing submodule.
[[nodiscard]] Branch compare_with_revision(const Path& folder, const std::string& revision);

/// The content of each, in one run of git.
[[nodiscard]] std::vector<std::string> read_git_objects(const Path& repository, std::span<const std::string> objects);

[[nodiscard]] bool is_lfs_pointer(std::string_view bytes);

/// The file that a pointer stands for, which the user's Git LFS fetches if need be. `commit` is for the message.
[[nodiscard]] std::string read_through_lfs(const Path& folder, const std::string& name, const std::string& pointer,
                                           const std::string& commit);

}  // namespace animstep::cli
