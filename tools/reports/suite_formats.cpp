#include "reports/suite_formats.hpp"

#include <algorithm>
#include <animstep/base/text.hpp>

#include "cli/command.hpp"
#include "reports/escape.hpp"
#include "reports/findings.hpp"
#include "reports/markdown.hpp"
#include "reports/page.hpp"

namespace animstep::cli {

namespace {

constexpr std::string_view stray_advice =
    "no case owns this golden, so its clip or file is gone; if that is meant, `animstep test --prune` removes it";

std::vector<std::string> problems_and_gaps(const CaseResult& result) {
    std::vector<std::string> lines = problem_lines(result);
    std::ranges::move(gap_lines(result.evidence), std::back_inserter(lines));
    return lines;
}

/// The cases with something to say: errors, then failures by size, then gaps.
std::vector<const CaseResult*> worst_first(const SuiteResult& result) {
    std::vector<const CaseResult*> cases;
    for (const CaseResult& each : result.cases) {
        if (each.status != Status::passed || each.warned || !each.evidence.not_checked.empty()) cases.push_back(&each);
    }
    std::ranges::stable_sort(cases, std::greater<>(), [](const CaseResult* each) {
        return std::pair(each->status, static_cast<float>(each->excess));
    });
    return cases;
}

/// `outcome` is "failure", "error", "skipped" or empty.
std::string junit_case(const std::string& name, const std::string& file, std::string_view outcome,
                       const std::string& details) {
    const std::string opening = fmt::format(R"(    <testcase classname="animstep" name="{}" file="{}")",
                                            escape_markup(printable(name)), escape_markup(printable(file)));
    if (details.empty()) return opening + "/>\n";
    const std::string element =
        outcome.empty() ? fmt::format("<system-out>{}</system-out>", escape_markup(details))
                        : fmt::format("<{0} message=\"{1}\">{2}</{0}>", outcome,
                                      escape_markup(details.substr(0, details.find('\n'))), escape_markup(details));
    return opening + ">\n      " + element + "\n    </testcase>\n";
}

struct Annotation {
    std::string title;
    Message message;
};

/// GitHub shows ten of each level for a step, so the tenth names the rest.
std::string annotation_lines(std::string_view level, std::vector<Annotation> all) {
    constexpr std::size_t most = 10;
    if (all.size() > most) {
        std::vector<std::string> titles;
        for (const Annotation& each : std::span(all).subspan(most - 1)) titles.push_back(each.title);
        all.resize(most - 1);
        all.push_back({"animstep",
                       {fmt::format("{} more, which GitHub has no room for: {}", titles.size(), join(titles, ", "))}});
    }
    std::string text;
    for (const auto& [title, message] : all) {
        constexpr std::size_t longest = 4000;
        text += fmt::format("::{} {}{}title={}::{}{}\n", level,
                            message.file.empty() ? "" : "file=" + escape_annotation(message.file, true) + ",",
                            message.line == 0 ? "" : fmt::format("line={},", message.line),
                            escape_annotation(title, true), escape_annotation(message.text.substr(0, longest)),
                            message.text.size() > longest ? "... (the log has the rest)" : "");
    }
    return text;
}

}  // namespace

std::vector<std::string> problem_lines(const CaseResult& result) {
    std::vector<std::string> lines;
    std::vector<Message> messages = result.problems;
    messages.insert(messages.end(), result.remarks.begin(), result.remarks.end());
    for (const Message& problem : messages) {
        const bool obvious = problem.line == 0 && problem.file == result.file;
        lines.push_back((obvious ? "" : printable(to_string(Location{problem.file, problem.line})) + ": ") +
                        problem.text);
    }
    return lines;
}

std::string suite_summary(const SuiteResult& result) {
    std::string text = fmt::format("{} passed, {} failed", result.count(Status::passed), result.count(Status::failed));
    if (const std::size_t errors = result.count(Status::error)) text += ", " + counted(errors, "error");
    if (const auto updated = std::ranges::count(result.cases, true, &CaseResult::updated))
        text += fmt::format(", {} updated", updated);
    const auto has_gaps = [](const CaseResult& each) { return !each.evidence.not_checked.empty(); };
    if (const auto gaps = std::ranges::count_if(result.cases, has_gaps))
        text += fmt::format(", {} not fully checked", gaps);
    if (const auto warned = std::ranges::count(result.cases, true, &CaseResult::warned))
        text += fmt::format(", {} with lint warnings", warned);
    if (!result.strays().empty()) text += ", " + counted(result.strays().size(), "stale golden");
    const bool fails_on_gaps = result.exit_code() == exit_found && result.count(Status::failed) == 0;
    return fails_on_gaps ? text + "; that fails a strict suite" : text;
}

std::string junit_report(const SuiteResult& result) {
    std::string cases;
    for (const CaseResult& each : result.cases) {
        const char* outcome = each.status == Status::error ? "error" : each.status == Status::failed ? "failure" : "";
        cases += junit_case(each.name, each.file, outcome, join(problems_and_gaps(each), "\n"));
    }
    const char* gap = result.strict ? "failure" : "skipped";
    for (const std::string& file : result.strays())
        cases += junit_case("stale golden " + file, file, gap, std::string(stray_advice));
    for (const std::string& line : gap_lines(result.evidence)) cases += junit_case(line, "", gap, line);
    const std::size_t gaps = result.strays().size() + result.evidence.not_checked.size();
    const std::string totals =
        fmt::format(R"(name="animstep" tests="{}" failures="{}" errors="{}" skipped="{}")", result.cases.size() + gaps,
                    result.count(Status::failed) + (result.strict ? gaps : 0), result.count(Status::error),
                    result.strict ? 0 : gaps);
    return fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite {0}>\n{1}  "
        "</testsuite>\n</testsuites>\n",
        totals, cases);
}

std::string github_annotations(const SuiteResult& result) {
    std::vector<Annotation> errors;
    std::vector<Annotation> warnings;
    for (const CaseResult* each : worst_first(result)) {
        Message message = !each->problems.empty() ? each->problems[0]
                          : each->warned          ? each->remarks[0]
                                                  : Message{{}, each->file};
        message.text = join(problems_and_gaps(*each), "\n");
        (each->status == Status::passed ? warnings : errors).push_back({each->name, std::move(message)});
    }
    std::vector<Annotation>& gaps = result.strict ? errors : warnings;
    for (const std::string& file : result.strays())
        gaps.push_back({"stale golden " + file, {std::string(stray_advice), file}});
    for (const std::string& line : gap_lines(result.evidence)) gaps.push_back({"animstep", {line}});
    return annotation_lines("error", std::move(errors)) + annotation_lines("warning", std::move(warnings));
}

std::string markdown_report(const SuiteResult& result) {
    std::vector<MarkdownSection> sections;
    const auto add = [&](const std::string& heading, std::span<const std::string> lines) {
        std::ranges::transform(lines, std::back_inserter(sections.emplace_back(MarkdownSection{heading}).items),
                               markdown_item);
    };
    for (const CaseResult* each : worst_first(result))
        add(fmt::format("**{}**: {}", markdown_item(each->name), to_string(each->status)), problems_and_gaps(*each));
    add("**Stale goldens**: no case owns these, so their clips or files are gone", result.strays());
    add("**The suite**", gap_lines(result.evidence));
    return markdown_comment("### animstep: " + suite_summary(result) + "\n", sections);
}

std::string html_report(const SuiteResult& result) {
    std::string body = fmt::format("<p class=\"{}\">{}</p>\n{}", result.exit_code() == exit_ok ? "passed" : "failed",
                                   suite_summary(result), evidence_html(result.evidence));
    if (!result.strays().empty())
        body += "<h2>Stale goldens</h2>\n<p>No case owns these, so their clips or files are gone.</p>\n<pre>" +
                escape_markup(join(result.strays(), "\n")) + "</pre>\n";
    std::string index =
        "<h2>All cases</h2>\n<table>\n<thead><tr><th>Case</th><th>Status</th><th>Checked</th></tr></thead>\n";
    for (std::size_t i = 0; i < result.cases.size(); ++i) {
        const CaseResult& each = result.cases[i];
        const std::string name = escape_markup(each.name);
        const bool passed = each.status == Status::passed;
        const bool quiet = passed && each.evidence.not_checked.empty() && each.remarks.empty();
        index += fmt::format("<tr><td>{}</td><td class=\"{}\">{}{}</td><td>{}</td></tr>\n",
                             quiet ? name : fmt::format("<a href=\"#case-{}\">{}</a>", i, name),
                             passed ? "passed" : "failed", to_string(each.status),
                             passed && !each.evidence.not_checked.empty() ? ", with gaps" : "",
                             escape_markup(checked_text(each.evidence)));
        if (quiet) continue;
        body += fmt::format("<section id=\"case-{}\">\n<h2>{}</h2>\n<ul>\n", i, name);
        for (const std::string& line : problem_lines(each)) body += "<li>" + escape_markup(line) + "</li>\n";
        body += "</ul>\n" + evidence_html(each.evidence);
        for (const std::string& picture : each.pictures)
            body +=
                fmt::format("<img alt=\"What changed\" src=\"data:image/png;base64,{}\">\n", escape_markup(picture));
        body += "</section>\n";
    }
    return html_page("animstep test", body + index + "</table>\n");
}

}  // namespace animstep::cli
