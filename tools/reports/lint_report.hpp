// Lint's findings and its table of checks, as text and as JSON.
#pragma once

#include <animstep/base/verdict.hpp>
#include <animstep/io/json.hpp>

namespace animstep::cli {

/// Whether it is in a mesh or the skeleton, which the file's clips share.
[[nodiscard]] bool is_about_file(const Finding& finding);

/// "hero.glb#Run: error: pop: ...", for the first few of each check and joint.
void print_lint_findings(std::span<const Finding> findings);

/// "1 error and 2 warnings", or "no findings".
[[nodiscard]] std::string count_by_severity(std::span<const Finding> findings);

[[nodiscard]] Json lint_checks_json();
[[nodiscard]] std::string lint_checks_table();

}  // namespace animstep::cli
