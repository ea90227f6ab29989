// Markdown that fits in a pull-request comment.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace animstep::cli {

/// A heading and its list. Both are Markdown already.
struct MarkdownSection {
    std::string heading;
    std::vector<std::string> items;
};

/// Escaped, and cut short if it is very long.
[[nodiscard]] std::string markdown_item(std::string_view text);

/// As many items as fit under GitHub's 65,536 characters, in the order given, and then how many were left out.
[[nodiscard]] std::string markdown_comment(const std::string& opening, std::span<const MarkdownSection> sections);

}  // namespace animstep::cli
