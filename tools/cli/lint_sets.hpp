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

[[nodiscard]] Verdict check_rigs(const LintPlan& plan, std::span<const FileOutline> files);
[[nodiscard]] Verdict check_blended(const LintPlan& plan, std::span<const std::string> set,
                                    std::span<const FileOutline> files);

/// A gap for each thing that the plan asks of clips that aren't there.
[[nodiscard]] Evidence unused_choices(const LintPlan& plan, std::span<const FileOutline> files);

/// Whether any of those three has anything to do.
[[nodiscard]] bool looks_across_files(const LintPlan& plan);

}  // namespace animstep::cli
