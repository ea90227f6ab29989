// Findings and evidence, as text and as JSON.
#pragma once

#include <animstep/base/verdict.hpp>
#include <animstep/io/document.hpp>
#include <animstep/io/json.hpp>
#include <span>

namespace animstep::cli {

/// The one spelling of a finding, in every command's JSON.
[[nodiscard]] Json finding_json(const Finding& finding);
[[nodiscard]] Finding read_finding(const Node& node);
[[nodiscard]] Json parts_json(const PoseParts& parts);

/// "warning: jitter: ...", "not checked: ...", or for a change just its sentence.
[[nodiscard]] std::string finding_text(const Finding& finding);

/// "door.yaml:14: lost: ...", for the first few of each rule and event.
void print_findings(std::span<const Finding> findings);

/// "2 clips, 38 entities"; empty if nothing was checked.
[[nodiscard]] std::string checked_text(const Evidence& evidence);

/// Why a verdict with no findings fails.
[[nodiscard]] std::string_view why_unproven(const Evidence& evidence);

/// The gaps, and then a line for what was checked.
void print_evidence(const Evidence& evidence);

/// Sets `checked`, `not_checked` and `gaps`.
Json& add_evidence(const Evidence& evidence, Json& object);
[[nodiscard]] Evidence read_evidence(const Node& object);

}  // namespace animstep::cli
