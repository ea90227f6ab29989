// Skips the files that passed and haven't changed.
#pragma once

#include "suite/run_job.hpp"

namespace animstep::cli {

/// Remembers the files whose cases all passed, keyed on this program's bytes, the entry's settings and the content of
/// every file that the result rested on. Any trouble with it is a miss, never an error.
class Cache {
public:
    Cache(Path folder, Path suite_folder);

    [[nodiscard]] std::optional<JobResult> find(const Job& job) const;
    void store(const Job& job, const JobResult& result) const;

private:
    [[nodiscard]] std::string key_of(const Job& job) const;

    Path folder_;
    Path suite_folder_;
    std::string program_;
};

}  // namespace animstep::cli
