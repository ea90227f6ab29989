#include "reports/old_reports.hpp"

#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/io/files.hpp>

#include "cli/console.hpp"
#include "cli/outputs.hpp"
#include "reports/markdown.hpp"
#include "reports/page.hpp"
#include "reports/suite_formats.hpp"

namespace animstep::cli {
namespace {

/// What takes the place of the file; nothing if it is no report of ours.
std::optional<std::string> notice_in_place_of(const Path& path, const std::string& headline, const std::string& text) {
    if (is_of_kind(path, FileKind::page)) return notice_page(headline, text);
    if (is_of_kind(path, FileKind::junit)) return junit_error(headline + "\n" + text);
    if (is_of_kind(path, FileKind::markdown)) return "### animstep: " + headline + "\n\n" + markdown_item(text) + "\n";
    return {};
}

void replace_reports(std::span<const std::string> words, const std::string& headline, const std::string& text) {
    for (std::size_t i = 0; i < words.size(); ++i) {
        const std::size_t equals = words[i].find('=');
        const std::string option = words[i].substr(0, equals);
        if (option != "--html" && option != "--junit" && option != "--markdown") continue;
        const std::string path = equals != std::string::npos ? words[i].substr(equals + 1)
                                 : i + 1 < words.size()      ? words[i + 1]
                                                             : "";
        // A step's summary starts empty, and /dev/stdout may lead to a log.
        if (is_step_summary(path) || path.starts_with("/dev/")) continue;
        try {
            if (const auto notice = notice_in_place_of(path, headline, text)) write_file(path, *notice);
        } catch (const Error&) {
            continue;  // the run says so itself, when it comes to write there
        }
    }
}

}  // namespace

void mark_reports_unfinished(std::span<const std::string> words) {
    replace_reports(words, "no result: the run has not finished",
                    "It is still going, or it was stopped. This took the place of an earlier run's report.");
}

void mark_reports_failed(std::span<const std::string> words, const std::string& error) {
    replace_reports(words, "no result: the run ended in an error", error);
}

}  // namespace animstep::cli
