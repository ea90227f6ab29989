#include "reports/page.hpp"

#include <fmt/core.h>

#include "reports/escape.hpp"
#include "reports/findings.hpp"

namespace animstep::cli {

std::string html_page(std::string_view title, std::string_view body) {
    return fmt::format(R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{0}</title>
<style>
{1}</style>
</head>
<body>
<h1>{0}</h1>
{2}</body>
</html>
)",
                       escape_markup(title), page_style, body);
}

std::string evidence_html(const Evidence& evidence) {
    std::string html;
    for (const std::string& line : gap_lines(evidence)) html += "<li>" + escape_markup(line) + "</li>\n";
    if (!html.empty()) html = "<ul class=\"gaps\">\n" + html + "</ul>\n";
    return evidence.checked.empty() ? html : html + "<p>Checked " + escape_markup(checked_text(evidence)) + ".</p>\n";
}

}  // namespace animstep::cli
