// Findings and evidence, as text and as JSON.
#pragma once

#include <animstep/base/finding.hpp>
#include <animstep/base/verdict.hpp>
#include <animstep/io/document.hpp>
#include <animstep/io/json.hpp>

namespace animstep::cli {

[[nodiscard]] Json finding_json(const Finding& finding);

/// "door.yaml:14: lost: ...", for the first few of each rule and event.
void print_findings(std::span<const Finding> findings);

/// "2 clips, 38 entities"; empty if nothing was checked.
[[nodiscard]] std::string checked_text(const Evidence& evidence);

/// "not checked: ..." for each gap.
[[nodiscard]] std::vector<std::string> gap_lines(const Evidence& evidence);

/// Why a verdict with no findings fails: it judged nothing, or it is strict and has gaps.
[[nodiscard]] std::string_view why_unproven(const Evidence& evidence);

/// The gaps, and then a line for what was checked.
void print_evidence(const Evidence& evidence);

/// Sets `checked` and `not_checked`.
Json& add_evidence(const Evidence& evidence, Json& object);

/// What `add_evidence` wrote. An earlier release's JSON has none.
[[nodiscard]] Evidence read_evidence(const Node& object);

}  // namespace animstep::cli
