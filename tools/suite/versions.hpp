// Compares two versions of a project, with no goldens: a branch with its base, or one folder with another.
#pragma once

#include "suite/runner.hpp"

namespace animstep::cli {

struct VersionOptions {
    RunOptions run;
    /// Whether it is `test`, which fails on new findings and not on changes. `diff` looks for changes alone.
    bool judges = false;
    std::function<void(SuiteEntry&)> adjust;  ///< lays the command's flags over each entry's settings
};

/// The nearest from here up to the top of the repository, or else one that would be here.
[[nodiscard]] Path nearest_suite();

/// By the suite that `suite_file` names if that exists, and else as `init` would have it. `paths` narrow what counts.
[[nodiscard]] SuiteResult compare_with_base(const Path& suite_file, const std::string& revision,
                                            std::span<const std::string> paths, const VersionOptions& options);

[[nodiscard]] SuiteResult compare_folders(const Path& before, const Path& after, const VersionOptions& options);

}  // namespace animstep::cli
