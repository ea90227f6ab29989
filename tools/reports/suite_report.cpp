#include "reports/suite_report.hpp"

#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/io/files.hpp>

#include "cli/console.hpp"
#include "reports/escape.hpp"
#include "reports/page.hpp"

namespace animstep::cli {
namespace {

/// With its place, unless that is only the case's own file.
std::string problem_line(const CaseResult& result, const Message& problem) {
    const bool obvious = problem.line == 0 && problem.file == result.file;
    return (obvious ? "" : printable(to_string(Location{problem.file, problem.line})) + ": ") + problem.text;
}

std::vector<std::string> problem_lines(const CaseResult& result) {
    std::vector<std::string> lines;
    for (const Message& problem : result.problems) lines.push_back(problem_line(result, problem));
    return lines;
}

std::string summary(const SuiteResult& result) {
    std::string text = fmt::format("{} passed, {} failed", result.count(Status::passed), result.count(Status::failed));
    if (const std::size_t errors = result.count(Status::error)) text += ", " + counted(errors, "error");
    if (const auto updated = std::ranges::count(result.cases, true, &CaseResult::updated))
        text += fmt::format(", {} updated", updated);
    return text;
}

std::string junit_report(const SuiteResult& result) {
    const std::string totals =
        fmt::format(R"(name="animstep" tests="{}" failures="{}" errors="{}")", result.cases.size(),
                    result.count(Status::failed), result.count(Status::error));
    std::string xml =
        fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite {0}>\n", totals);
    for (const CaseResult& each : result.cases) {
        xml += fmt::format(R"(    <testcase classname="animstep" name="{}" file="{}")",
                           escape_markup(printable(each.name)), escape_markup(printable(each.file)));
        if (each.status == Status::passed) {
            xml += "/>\n";
            continue;
        }
        const std::string details = join(problem_lines(each), "\n");
        xml += fmt::format(">\n      <{0} message=\"{1}\">{2}</{0}>\n    </testcase>\n",
                           each.status == Status::error ? "error" : "failure",
                           escape_markup(details.substr(0, details.find('\n'))), escape_markup(details));
    }
    return xml + "  </testsuite>\n</testsuites>\n";
}

std::string annotations(const SuiteResult& result) {
    std::string text;
    for (const CaseResult& each : result.cases) {
        if (each.problems.empty()) continue;
        const Message& first = each.problems[0];
        text += fmt::format("::error file={}{},title={}::{}\n", escape_annotation(first.file, true),
                            first.line == 0 ? "" : fmt::format(",line={}", first.line),
                            escape_annotation(each.name, true), escape_annotation(join(problem_lines(each), "\n")));
    }
    for (const std::string& file : result.pruned ? std::vector<std::string>{} : result.stale) {
        text += fmt::format("::warning file={}::no case owns this golden; `animstep test --prune` removes it\n",
                            escape_annotation(file, true));
    }
    return text;
}

std::string markdown_report(const SuiteResult& result) {
    constexpr std::size_t most = 50;  // a comment has a size limit
    std::string text = "### animstep: " + summary(result) + "\n";
    std::size_t listed = 0;
    for (const CaseResult& each : result.cases) {
        if (each.status == Status::passed || ++listed > most) continue;
        text += fmt::format("\n**{}**: {}\n\n", escape_markdown(each.name), to_string(each.status));
        for (const std::string& line : problem_lines(each)) text += "- " + escape_markdown(line) + "\n";
    }
    if (listed > most) text += fmt::format("\nAnd {} more.\n", listed - most);
    if (!result.stale.empty() && !result.pruned)
        text += "\n" + counted(result.stale.size(), "golden is", "goldens are") + " stale.\n";
    return text;
}

std::string html_report(const SuiteResult& result) {
    std::string body =
        fmt::format("<p class=\"{}\">{}</p>\n", result.exit_code() == exit_ok ? "passed" : "failed", summary(result));
    std::string index = "<h2>All cases</h2>\n<table>\n<thead><tr><th>Case</th><th>Status</th></tr></thead>\n";
    for (std::size_t i = 0; i < result.cases.size(); ++i) {
        const CaseResult& each = result.cases[i];
        const std::string name = escape_markup(each.name);
        const bool passed = each.status == Status::passed;
        index += fmt::format("<tr><td>{}</td><td class=\"{}\">{}</td></tr>\n",
                             passed ? name : fmt::format("<a href=\"#case-{}\">{}</a>", i, name),
                             passed ? "passed" : "failed", to_string(each.status));
        if (passed) continue;
        body += fmt::format("<section id=\"case-{}\">\n<h2>{}</h2>\n<ul>\n", i, name);
        for (const std::string& line : problem_lines(each)) body += "<li>" + escape_markup(line) + "</li>\n";
        body += "</ul>\n";
        for (const std::string& picture : each.pictures)
            body +=
                fmt::format("<img alt=\"What changed\" src=\"data:image/png;base64,{}\">\n", escape_markup(picture));
        body += "</section>\n";
    }
    body += index + "</table>\n";
    if (!result.stale.empty() && !result.pruned)
        body += "<h2>Stale goldens</h2>\n<pre>" + escape_markup(join(result.stale, "\n")) + "</pre>\n";
    return html_page("animstep test", body);
}

}  // namespace

Options report_options() {
    return {{"--junit", "OUT.xml", "Write JUnit XML"},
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
}

void write_reports(const Arguments& arguments, const SuiteResult& result) {
    if (arguments.has("--junit")) write_file(arguments.text("--junit"), junit_report(result));
    if (arguments.has("--html")) write_file(arguments.text("--html"), html_report(result));
    if (arguments.has("--markdown")) write_or_print(arguments.text("--markdown"), markdown_report(result));
    if (arguments.has("--github"))
        prints_text(arguments) ? print(annotations(result)) : print_error_line(trim(annotations(result)));
    if (arguments.json()) print_json(suite_json(result));
    if (!prints_text(arguments)) return;
    for (const std::string& file : result.stale)
        print_line(toned(result.pruned ? "pruned " : "stale  ", Tone::notice) + " " + printable(file));
    if (!result.stale.empty() && !result.pruned)
        print_line("No case owns the stale goldens; `animstep test --prune` removes them.");
    print_line(summary(result));
}

}  // namespace animstep::cli
