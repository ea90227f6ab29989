#include "reports/markdown.hpp"

#include <fmt/format.h>
#include <animstep/base/text.hpp>
#include <utility>

#include "reports/escape.hpp"

namespace animstep::cli {

std::string markdown_item(std::string_view text) {
    constexpr std::size_t longest = 600;
    return escape_markdown(cut_short(text, longest)) + (text.size() > longest ? "..." : "");
}

std::string markdown_comment(const std::string& opening, std::span<const MarkdownSection> sections) {
    constexpr std::size_t most_bytes = 60'000;  // with room for what a bot puts around it
    std::string text = opening;
    std::size_t left_out = 0;
    for (const MarkdownSection& section : sections) {
        std::string heading = section.heading.empty() ? "\n" : "\n" + section.heading + "\n\n";
        for (const std::string& item : section.items) {
            if (left_out > 0 || text.size() + heading.size() + item.size() > most_bytes) {
                ++left_out;
            } else {
                text.append(std::exchange(heading, {})).append("- ").append(item).append("\n");
            }
        }
    }
    if (left_out > 0)
        text += fmt::format("\n{} left out to fit a comment; the JSON and HTML reports have them.\n",
                            counted(left_out, "more line is", "more lines are"));
    return text;
}

}  // namespace animstep::cli
