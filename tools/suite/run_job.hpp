// Tests the clips of one file.
#pragma once

#include <functional>

#include "suite/convert.hpp"
#include "suite/plan.hpp"

namespace animstep::cli {

struct JobOptions {
    bool update = false;
    bool pictures = false;  ///< draw each failure, for an HTML report
    bool names_only = false;
    std::function<bool(const std::string&)> wanted;  ///< by case name
    std::function<void(double)> advance;  ///< told, from any thread, of each further share of a file that is done
};

struct JobResult {
    std::vector<CaseResult> cases;
    std::optional<std::vector<std::string>>
        goldens;  ///< the names in the job's folder that its clips own, if it loaded
    FilesRead read;
    bool complete = false;           ///< every clip ran and passed
    std::vector<std::string> clips;  ///< their names
};

/// Converts the job's file if need be, loads it, and adds what that read to `read`.
[[nodiscard]] Asset load_job(const Suite& suite, const Job& job, const JobOptions& options, FilesRead& read);

/// Converts and loads the file, and tests each wanted clip. Bad input becomes a case with the status `error`.
[[nodiscard]] JobResult run_job(const Suite& suite, const Job& job, const JobOptions& options);

}  // namespace animstep::cli
