// Skips the files that passed and haven't changed.
#pragma once

#include "suite/job.hpp"

namespace animstep::cli {

inline constexpr std::string_view cache_folder_name = ".animstep-cache";

/// Remembers the jobs whose cases all passed, keyed on this program's bytes, the entry's settings and the content of
/// every file that the result rested on. Any trouble with it is a miss, never an error.
class Cache {
public:
    /// It keeps to a folder of its own within `folder`, and hides only that from git.
    Cache(const Path& folder, const Project& project);

    /// Nothing if a run with these options would do or say more.
    [[nodiscard]] std::optional<JobResult> find(const Job& job, const JobOptions& options) const;
    void store(const Job& job, const JobResult& result) const;

private:
    [[nodiscard]] std::string key_of(const Job& job) const;

    Path folder_;
    const Project* project_;
    std::string program_;
};

}  // namespace animstep::cli
