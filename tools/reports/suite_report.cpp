#include "reports/suite_report.hpp"

#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/io/files.hpp>

#include "cli/console.hpp"
#include "cli/outputs.hpp"
#include "cli/settings.hpp"
#include "reports/causes.hpp"
#include "reports/findings.hpp"
#include "reports/next_steps.hpp"
#include "reports/page.hpp"
#include "reports/suite_formats.hpp"
#include "reports/suite_json.hpp"

namespace animstep::cli {
namespace {

void print_trouble(const SuiteResult& result, const Trouble& trouble, const StepFinder& steps) {
    const std::string word = result.word_for(*trouble.cases[0]) == "changed" ? toned("changed", Tone::notice)
                             : trouble.status == Status::error               ? toned("ERROR  ", Tone::bad)
                             : trouble.status == Status::failed              ? toned("FAILED ", Tone::bad)
                                                                             : toned("passed ", Tone::good);
    print_line(word + " " + trouble.title +
               (std::ranges::all_of(trouble.cases, &CaseResult::cached) ? " (cached)" : ""));
    std::vector<std::string> lines = trouble_lines(trouble, 20);
    if (trouble.status != Status::passed && result.against.empty())
        std::ranges::move(steps.of(trouble.cases).lines(), std::back_inserter(lines));
    // The bar keeps a name from starting a line, where a CI runner would take it for a command.
    for (const std::string& text : lines) {
        for (const std::string_view line : split(text, '\n')) print_line("      | " + std::string(line));
    }
}

}  // namespace

Options report_options() {
    return options_of(Group::judging) +
           Options{
               output_option("--junit", FileKind::junit, "Write JUnit XML"),
               output_option("--html", FileKind::page, "Write one offline page that lists the changes and plays them"),
               output_option("--markdown", FileKind::markdown, "Write a summary, to stdout if no file is named"),
               {"--github", "", "Print GitHub Actions annotations"}};
}

bool prints_text(const Arguments& arguments) {
    const bool markdown = arguments.text("--markdown") == "-";
    if (markdown && arguments.json())
        fail("--json and --markdown would both print; give --markdown a file, such as report.md");
    return !markdown && !arguments.json();
}

void print_case(const CaseResult& result) {
    const bool quiet = result.verdict.findings.empty() && result.verdict.evidence.gaps.empty();
    if (!quiet && !result.updated) return;
    print_line(fmt::format("{} {}{}", result.updated ? toned("updated", Tone::notice) : toned("passed ", Tone::good),
                           printable(result.name), result.cached ? " (cached)" : ""));
}

void write_reports(const Arguments& arguments, const SuiteResult& result) {
    if (arguments.has("--junit")) write_output(arguments, "--junit", junit_report(result));
    if (arguments.has("--html")) write_output(arguments, "--html", suite_page(result));
    if (arguments.has("--markdown")) write_output(arguments, "--markdown", markdown_report(result));
    const std::string annotations = arguments.has("--github") ? github_annotations(result) : "";
    if (arguments.json()) print_json(suite_json(result, arguments.has("--shard")));
    if (!prints_text(arguments)) return print_commands(annotations, false);
    const StepFinder steps(result);
    // The failures come last, where a terminal or a log is read first.
    std::vector<Trouble> troubles = troubles_of(result.cases);
    std::stable_partition(troubles.begin(), troubles.end(),
                          [](const Trouble& each) { return each.status == Status::passed; });
    for (const Trouble& trouble : troubles) {
        if (trouble.status != Status::passed || !trouble.causes[0].is_note() || !errors_go_to_terminal())
            print_trouble(result, trouble, steps);
    }
    for (const StaleGroup& group : stale_groups(result.stale))
        print_line(toned(result.pruned ? "pruned " : "stale  ", Tone::notice) + " " + group.text);
    if (!result.strays().empty()) print_line("No case owns the stale goldens; `" + steps.prune() + "` removes them.");
    print_evidence(result.evidence);
    if (!result.against.empty() && !result.cases.empty() && !arguments.has("--html"))
        print_line("show: " + steps.of({}).show);
    print_commands(annotations, true);
    print_line(suite_summary(result));
}

}  // namespace animstep::cli
