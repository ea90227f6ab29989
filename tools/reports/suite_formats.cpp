#include "reports/suite_formats.hpp"

#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/system/files.hpp>
#include <animstep/system/paths.hpp>
#include <animstep/system/program.hpp>

#include "cli/command.hpp"
#include "reports/causes.hpp"
#include "reports/escape.hpp"
#include "reports/findings.hpp"
#include "reports/markdown.hpp"
#include "reports/next_steps.hpp"

namespace animstep::cli {

namespace {

constexpr std::size_t most_lines_a_failure = 40;

bool is_only_notes(const Trouble& trouble) { return trouble.status == Status::passed && trouble.causes[0].is_note(); }

std::string stray_advice(const StepFinder& steps) {
    return fmt::format("no case owns this golden, so its clip or file is gone; if that is meant, `{}` removes it",
                       steps.prune());
}

/// As code, unless a name in it could end the span or be taken for markup.
std::string markdown_command(const std::string& command) {
    return command.find_first_of("`<[") == std::string::npos ? "`" + command + "`" : escape_markdown(command);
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

std::string junit_document(std::string_view totals, const std::string& cases) {
    return fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite {0}>\n{1}  "
        "</testsuite>\n</testsuites>\n",
        totals, cases);
}

struct Annotation {
    std::string title;
    std::string text;
    Location where;
};

/// GitHub places an annotation by its path from the top of the repository.
std::string path_in_repository(const std::string& file) {
    const Path whole = real_path(file);
    Path top = os::environment("GITHUB_WORKSPACE");
    std::error_code ignored;
    for (Path folder = real_path({}); top.empty() && folder.has_relative_path(); folder = folder.parent_path()) {
        if (exists(folder / ".git", ignored)) top = folder;
    }
    const Path way_down = whole.lexically_relative(real_path(top));
    return way_down.empty() || *way_down.begin() == ".." ? file : path_text(way_down);
}

/// GitHub shows ten of each level for a step, so the tenth names the rest.
std::string annotation_lines(std::string_view level, std::vector<Annotation> all) {
    constexpr std::size_t most = 10;
    if (all.size() > most) {
        std::vector<std::string> titles;
        for (const Annotation& each : std::span(all).subspan(most - 1)) titles.push_back(each.title);
        all.resize(most - 1);
        all.push_back(
            {"animstep", fmt::format("{} more, which GitHub has no room for: {}", titles.size(), join(titles, ", "))});
    }
    std::string text;
    for (const auto& [title, message, where] : all) {
        constexpr std::size_t longest = 4000;
        text += fmt::format(
            "::{} {}{}title={}::{}{}\n", level,
            where.file.empty() ? "" : "file=" + escape_annotation(path_in_repository(where.file), true) + ",",
            where.line == 0 ? "" : fmt::format("line={},", where.line), escape_annotation(title, true),
            escape_annotation(cut_short(message, longest)),
            message.size() > longest ? "... (the log has the rest)" : "");
    }
    return text;
}

std::string versions_summary(const SuiteResult& result) {
    const auto changed = static_cast<std::size_t>(std::ranges::count_if(result.cases, &CaseResult::has_change));
    const std::size_t errors = result.count(Status::error);
    const std::size_t failed = result.judges_changes ? errors : result.cases.size() - result.count(Status::passed);
    const char* verdict = result.exit_code() == exit_ok ? (result.judges_changes ? "same" : "ok")
                          : result.judges_changes && errors == 0 && changed > 0 ? "different"
                                                                                : "failed";
    const std::string changes =
        changed == 0 ? "no animation changed" : counted(changed, "clip or setup", "clips or setups") + " changed";
    const std::string findings =
        failed > 0 ? fmt::format(", and {} a new fault", counted(failed, "case has", "cases have"))
        : result.judges_changes || changed == 0 || result.exit_code() != exit_ok ? ""
                                                                                 : ", with no new fault";
    return fmt::format("{}: {} since {}{}", verdict, changes, result.against, findings);
}

}  // namespace

std::string suite_summary(const SuiteResult& result) {
    if (!result.against.empty()) return versions_summary(result);
    std::string text = fmt::format("{} passed, {} failed", result.count(Status::passed), result.count(Status::failed));
    if (const std::size_t errors = result.count(Status::error)) text += ", " + counted(errors, "error");
    if (const auto updated = std::ranges::count(result.cases, true, &CaseResult::updated))
        text += fmt::format(", {} updated", updated);
    const auto has_gaps = [](const CaseResult& each) { return !each.verdict.evidence.gaps.empty(); };
    if (const auto gaps = std::ranges::count_if(result.cases, has_gaps))
        text += fmt::format(", {} not fully checked", gaps);
    if (const auto warned = std::ranges::count_if(result.cases, &CaseResult::has_warning))
        text += fmt::format(", {} with warnings", warned);
    if (!result.strays().empty()) text += ", " + counted(result.strays().size(), "stale golden");
    if (!Verdict{{}, result.evidence}.passes(false)) text += ", and not all that was asked for could be judged";
    const bool fails_on_gaps = result.exit_code() == exit_found && result.count(Status::failed) == 0;
    return fails_on_gaps ? text + "; that fails the run" : text;
}

std::string junit_report(const SuiteResult& result) {
    const StepFinder steps(result);
    std::string cases;
    for (const CaseResult& each : result.cases) {
        // JUnit's readers show one test at a time, so each has its own lines.
        std::vector<std::string> lines;
        for (Sighting& sighting : sightings_of(each)) lines.push_back(std::move(sighting.text));
        if (!each.passed()) std::ranges::move(steps.of(std::array{&each}).lines(), std::back_inserter(lines));
        const char* outcome = each.status() == Status::error    ? "error"
                              : each.status() == Status::failed ? "failure"
                                                                : "";
        cases += junit_case(each.name, each.file, outcome, join(lines, "\n"));
    }
    for (const std::string& file : result.strays())
        cases += junit_case("stale golden " + file, file, "failure", stray_advice(steps));
    std::size_t others = result.strays().size();
    std::string notes;
    for (const Finding& gap : result.evidence.gaps) {
        if (gap.fails(false)) cases += junit_case(finding_text(gap), "", "failure", finding_text(gap));
        if (!gap.fails(false))
            notes += fmt::format("    <system-out>{}</system-out>\n", escape_markup(finding_text(gap)));
        others += gap.fails(false) ? 1 : 0;
    }
    // Jenkins fails a job whose reports hold no test.
    if (cases.empty())
        cases = junit_case(!result.against.empty()
                               ? suite_summary(result)
                               : fmt::format("shard {}/{}, which has no cases", result.shard.index, result.shard.count),
                           "", "", "");
    const std::string totals = fmt::format(R"(name="animstep" tests="{}" failures="{}" errors="{}" skipped="0")",
                                           std::max<std::size_t>(result.cases.size() + others, 1),
                                           result.count(Status::failed) + others, result.count(Status::error));
    return junit_document(totals, cases + notes);
}

std::string junit_error(const std::string& text) {
    return junit_document(R"(name="animstep" tests="1" failures="0" errors="1" skipped="0")",
                          junit_case("the run", "", "error", text));
}

std::string github_annotations(const SuiteResult& result) {
    std::vector<Annotation> errors;
    std::vector<Annotation> warnings;
    std::vector<Annotation> notices;
    const StepFinder steps(result);
    for (const Trouble& trouble : troubles_of(result.cases)) {
        if (is_only_notes(trouble)) continue;
        Location where = trouble.causes[0].worst().where;
        if (where.file.empty()) where = {trouble.causes[0].sightings[0].in->file};
        std::vector<std::string> lines = trouble_lines(trouble, 12);
        if (trouble.status != Status::passed)
            std::ranges::move(steps.of(trouble.cases).lines(), std::back_inserter(lines));
        const bool only_informs = trouble.causes[0].sightings[0].weight == Weight::change;
        (only_informs                       ? notices
         : trouble.status == Status::passed ? warnings
                                            : errors)
            .push_back({trouble.title, join(lines, "\n"), where});
    }
    for (const StaleGroup& group : stale_groups(result.strays()))
        errors.push_back({"stale golden " + group.text, stray_advice(steps), {group.file}});
    for (const Finding& gap : result.evidence.gaps)
        (gap.fails(false) ? errors : notices).push_back({"animstep", finding_text(gap)});
    return annotation_lines("error", std::move(errors)) + annotation_lines("warning", std::move(warnings)) +
           annotation_lines("notice", std::move(notices));
}

std::string markdown_report(const SuiteResult& result) {
    std::vector<MarkdownSection> sections;
    const auto add = [&](const std::string& heading, std::span<const std::string> lines) {
        std::ranges::transform(lines, std::back_inserter(sections.emplace_back(MarkdownSection{heading}).items),
                               markdown_item);
    };
    const StepFinder steps(result);
    for (const Trouble& trouble : troubles_of(result.cases)) {
        if (is_only_notes(trouble)) continue;
        add(fmt::format("**{}**: {}", markdown_item(trouble.title), result.word_for(*trouble.cases[0])),
            trouble_lines(trouble, most_lines_a_failure));
        if (trouble.status == Status::passed || !result.against.empty()) continue;
        const NextSteps next = steps.of(trouble.cases);
        std::vector<std::string>& items = sections.back().items;
        items.push_back("show: " + markdown_command(next.show));
        if (!next.accept.empty()) items.push_back("accept: " + markdown_command(next.accept));
        if (!next.advice.empty()) items.push_back(next.advice);
    }
    std::vector<std::string> strays;
    for (StaleGroup& group : stale_groups(result.strays())) strays.push_back(std::move(group.text));
    add("**Stale goldens**: no case owns these, so their clips or files are gone", strays);
    if (!strays.empty()) sections.back().items.push_back("accept: " + markdown_command(steps.prune()));
    std::vector<std::string> gaps(result.evidence.gaps.size());
    std::ranges::transform(result.evidence.gaps, gaps.begin(), finding_text);
    add("**The suite**", gaps);
    return markdown_comment("### animstep: " + escape_markdown(suite_summary(result)) + "\n", sections);
}

}  // namespace animstep::cli
