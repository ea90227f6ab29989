// The frame around each HTML report.
#pragma once

#include <animstep/base/verdict.hpp>
#include <string>
#include <string_view>

namespace animstep::cli {

/// From tools/viewer, built in.
extern const std::string_view page_style;
extern const std::string_view viewer_body;
extern const std::string_view viewer_script;

/// A whole HTML page that loads nothing from outside itself. `title` is plain text and `body` is markup.
[[nodiscard]] std::string html_page(std::string_view title, std::string_view body);

/// The gaps as a list, and what was checked.
[[nodiscard]] std::string evidence_html(const Evidence& evidence);

}  // namespace animstep::cli
