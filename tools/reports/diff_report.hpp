// Reports of what changed between two files.
#pragma once

#include <animstep/diff/diff.hpp>
#include <animstep/io/json.hpp>
#include <animstep/render/image_diff.hpp>

namespace animstep::cli {

/// A headline, then a sentence for each change, the first `most` of them.
[[nodiscard]] std::vector<std::string> diff_lines(const Diff& diff, std::size_t most);

/// How far past its tolerance the worst change of pose or surface is, as a multiple of it.
[[nodiscard]] double excess_of(const Diff& diff);

[[nodiscard]] Json diff_json(const Diff& diff);
[[nodiscard]] std::string diff_markdown(const Diff& diff, const std::string& before, const std::string& after);

/// One offline page that plays both versions.
[[nodiscard]] std::string diff_html(const Diff& diff, const std::string& before, const std::string& after);

/// What differs between two pictures, and for a strip in which frames.
[[nodiscard]] std::string image_diff_sentence(const ImageDiff& diff, const Image& a, const Image& b,
                                              std::span<const PanelPlace> places);

}  // namespace animstep::cli
