// Reports of what changed between two files.
#pragma once

#include <animstep/diff/diff.hpp>
#include <animstep/io/json.hpp>
#include <animstep/render/image_diff.hpp>

#include "reports/suite_result.hpp"

namespace animstep::cli {

/// "different: 2 changes; the largest pose error is ..."
[[nodiscard]] std::string diff_headline(const Diff& diff);

/// Adds the diff of one clip to its case, with each change ranked by its error.
void add_changes(const Diff& diff, CaseResult& result);

/// A case for each clip, as a suite would have. `to_play` adds what the review page plays.
[[nodiscard]] std::vector<CaseResult> diff_cases(const Diff& diff, bool to_play);

/// The headline, then a sentence for each cause, up to `most` of them.
[[nodiscard]] std::vector<std::string> diff_lines(const Diff& diff, std::size_t most);

[[nodiscard]] Json diff_json(const Diff& diff);
[[nodiscard]] std::string diff_markdown(const Diff& diff, const std::string& before, const std::string& after);

/// What differs between two pictures, and for a strip in which frames.
[[nodiscard]] std::string image_diff_sentence(const ImageDiff& diff, const Image& a, const Image& b,
                                              std::span<const PanelPlace> places);

}  // namespace animstep::cli
