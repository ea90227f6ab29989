// Gathers what the checks across files need as each file goes by, and then runs them.
#pragma once

#include <animstep/lint/sets.hpp>

#include "cli/lint_plan.hpp"

namespace animstep::cli {

/// What is kept of one file.
struct FileOutline {
    RigOutline rig;
    std::vector<std::pair<std::string, ClipOutline>> blended;  ///< with the pattern that names each
    std::vector<std::string> matched;                          ///< the plan's clip patterns that name one of its clips
};

[[nodiscard]] FileOutline outline_file(const LintPlan& plan, std::span<const Sequence> clips, bool with_rig);

/// The same rig, the blend sets, and the patterns that name no clip.
[[nodiscard]] Verdict check_across_files(const LintPlan& plan, std::span<const FileOutline> files);

}  // namespace animstep::cli
