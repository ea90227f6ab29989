#include "reports/suite_report.hpp"

#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/io/files.hpp>

#include "cli/console.hpp"
#include "cli/settings.hpp"
#include "reports/escape.hpp"
#include "reports/findings.hpp"
#include "reports/page.hpp"
#include "reports/suite_formats.hpp"

namespace animstep::cli {
Options report_options() {
    return options_of(Group::judging) +
           Options{{"--junit", "OUT.xml", "Write JUnit XML"},
                   {"--html", "OUT.html", "Write one page with each failure's changes and pictures"},
                   {"--markdown", "[OUT.md]", "Write a summary, to stdout if no file is named"},
                   {"--github", "", "Print GitHub Actions annotations"}};
}

bool prints_text(const Arguments& arguments) {
    const bool markdown = arguments.text("--markdown") == "-";
    if (markdown && arguments.json())
        fail("--json and --markdown would both print; give --markdown a file, such as report.md");
    return !markdown && !arguments.json();
}

void print_case(const CaseResult& result) {
    const std::string word = result.status == Status::error    ? toned("ERROR  ", Tone::bad)
                             : result.status == Status::failed ? toned("FAILED ", Tone::bad)
                             : result.updated                  ? toned("updated", Tone::notice)
                                                               : toned("passed ", Tone::good);
    print_line(word + " " + printable(result.name) + (result.cached ? " (cached)" : ""));
    // The bar keeps a name from starting a line, where a CI runner would take it for a command.
    for (const std::string& problem : problem_lines(result)) {
        for (const std::string_view line : split(problem, '\n')) print_line("      | " + std::string(line));
    }
    for (const std::string& line : gap_lines(result.evidence)) print_line("      | " + toned(line, Tone::notice));
}

void write_reports(const Arguments& arguments, const SuiteResult& result) {
    if (arguments.has("--junit")) write_file(arguments.text("--junit"), junit_report(result));
    if (arguments.has("--html")) write_file(arguments.text("--html"), html_report(result));
    if (arguments.has("--markdown")) write_or_print(arguments.text("--markdown"), markdown_report(result));
    const std::string annotations = arguments.has("--github") ? github_annotations(result) : "";
    if (arguments.json()) print_json(suite_json(result));
    if (!prints_text(arguments)) return print_commands(annotations, false);
    for (const std::string& file : result.stale)
        print_line(toned(result.pruned ? "pruned " : "stale  ", Tone::notice) + " " + printable(file));
    if (!result.stale.empty() && !result.pruned)
        print_line("No case owns the stale goldens; `animstep test --prune` removes them.");
    print_evidence(result.evidence);
    print_commands(annotations, true);
    print_line(suite_summary(result));
}

}  // namespace animstep::cli
