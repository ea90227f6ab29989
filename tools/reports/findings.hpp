// Findings and evidence, as text and as JSON.
#pragma once

#include <animstep/base/finding.hpp>
#include <animstep/io/json.hpp>

namespace animstep::cli {

[[nodiscard]] Json finding_json(const Finding& finding);

/// "door.yaml:14: lost: ...", for the first few of each rule and event.
void print_findings(std::span<const Finding> findings);

void print_not_checked(std::span<const std::string> reasons);

}  // namespace animstep::cli
