#pragma once

#include <animstep/formats/json.hpp>
#include <animstep/verify/finding.hpp>

namespace animstep::cli {

[[nodiscard]] Json finding_json(const Finding& finding);

/// "door.yaml:14: lost: ...", for the first few of each rule and event.
void print_findings(std::span<const Finding> findings);

void print_not_checked(std::span<const std::string> reasons);

}  // namespace animstep::cli
