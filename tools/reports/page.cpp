#include "reports/page.hpp"

#include <fmt/format.h>

#include <animstep/base/text.hpp>
#include <set>

#include "cli/command.hpp"
#include "reports/causes.hpp"
#include "reports/diff_report.hpp"
#include "reports/escape.hpp"
#include "reports/findings.hpp"
#include "reports/next_steps.hpp"
#include "reports/page_machine.hpp"
#include "reports/page_props.hpp"
#include "reports/suite_formats.hpp"
#include "reports/viewer.hpp"

// The list of causes is markup, so that it reads with no script. The rest is data, which tools/viewer/report.js
// describes.
namespace animstep::cli {
namespace {

constexpr std::string_view page_opening = R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:">
)";

constexpr std::size_t room_for_sprites = 5'000'000;
constexpr std::size_t room_for_stills = 2'000'000;

std::string html_page(std::string_view title, bool passed, std::string_view verdict, std::string_view body) {
    const std::size_t gist = std::min(verdict.find(';'), verdict.size());
    return fmt::format(R"({0}<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{1}</title>
<style>
{2}</style>
</head>
<body>
<header><h1>{1}</h1><p id="verdict"><span class="{3}">{4}</span>{6}</p></header>
{5}</body>
</html>
)",
                       page_opening, escape_markup(title), page_style, passed ? "passed" : "failed",
                       escape_markup(verdict.substr(0, gist)), body, escape_markup(verdict.substr(gist)));
}

Json page_message(const Sighting& sighting) {
    const Finding& finding = *sighting.finding;
    return Json::object({{"text", sighting.text},
                         {"weight", static_cast<int>(sighting.weight)},
                         {"kind", finding.check.id},
                         {"subject", finding.subject},
                         {"scene", finding.clip},
                         {"time", finding.time},
                         {"until", finding.until},
                         {"excess", static_cast<float>(finding.excess)}});
}

/// Gathers a page's list and its data.
class PageWriter {
public:
    explicit PageWriter(std::span<const CaseResult> cases) : cases_(cases) {
        for (const CaseResult& each : cases) {
            std::size_t index = 0;
            for (const Sighting& sighting : sightings_of(each)) message_indices_[sighting.finding] = index++;
        }
        share_out_room();
    }

    void open_group(std::string_view title, std::string_view status) {
        list_ += fmt::format("<section class=\"group\">\n<h3><span class=\"{0}\">{0}</span> {1}</h3>\n<ul>\n", status,
                             escape_markup(title));
    }

    void add_line(std::string_view kind, std::string_view text, std::string_view places = {}) {
        list_ += fmt::format("<li data-kind=\"{}\" data-places=\"{}\">{}</li>\n", escape_markup(kind), places,
                             escape_markup(text));
    }

    void add_causes(std::span<const Cause> causes) {
        for (const Cause& cause : causes) {
            Json places = Json::array();
            for (const Sighting& each : cause.sightings)
                places.push(Json::array().push(each.in - cases_.data()).push(message_indices_.at(each.finding)));
            add_line(cause.worst().check.id, cause.text, places.one_line());
        }
    }

    void add_folded_notes(std::span<const Cause> notes) {
        if (notes.empty()) return;
        list_ += "<li class=\"notes\"><details><summary>" + counted(notes.size(), "note") + "</summary><ul>";
        add_causes(notes);
        list_ += "</ul></details></li>\n";
    }

    void close_group(const NextSteps& steps = {}) {
        list_ += "</ul>\n";
        if (!steps.accept.empty() && steps.clears)
            list_ += "<p class=\"step\">Accept: <code>" + escape_markup(steps.accept) + "</code></p>\n";
        if (!steps.advice.empty()) list_ += "<p class=\"step\">" + escape_markup(steps.advice_line(false)) + "</p>\n";
        list_ += "</section>\n";
    }

    /// `steps` is null where there are no goldens to accept a change into.
    [[nodiscard]] std::string body(const StepFinder* steps) {
        const Json cases =
            Json::array(cases_, [&](const CaseResult& each) { return Json::raw(case_data(each, steps).one_line()); });
        return fmt::format(
            "<main>\n{}</main>\n<script type=\"application/json\" "
            "id=\"cases\">{}</script>\n{}<script type=\"module\">\n{}</script>\n",
            fmt::format(fmt::runtime(viewer_body), fmt::arg("causes", list_)), escape_script(cases.one_line()), stored_,
            viewer_script);
    }

private:
    /// Pictures can be any size, so the worst cases get theirs first, and those that don't fit are named instead.
    void share_out_room() {
        std::vector<std::pair<std::pair<bool, double>, const CaseResult*>> ranked;
        for (const CaseResult& each : cases_) {
            double excess = 0;
            for (const Finding& finding : each.verdict.findings) excess = std::max(excess, finding.excess);
            ranked.push_back({{each.passed(), -excess}, &each});
        }
        std::ranges::sort(ranked);
        std::size_t sprites = 0;
        std::size_t stills = 0;
        std::set<std::string> counted_ids;
        for (const auto& [rank, each] : ranked) {
            for (const std::string& picture : each->pictures) stills += picture.size();
            if (stills <= room_for_stills || each == ranked[0].second) with_stills_.insert(each);
            const bool has_room = sprites < room_for_sprites;
            for (const PageClip& clip : each->players) {
                for (const auto& part : clip.parts) {
                    if (!part->id.starts_with(picture_part) || !counted_ids.insert(part->id).second) continue;
                    sprites += part->packed.size();
                    if (!has_room) stored_ids_.insert(part->id);
                }
            }
        }
    }

    /// The browser passes over these until the script asks for one.
    void store(const std::string& id, const std::string& packed) {
        if (stored_ids_.insert(id).second)
            stored_ += fmt::format("<script type=\"text/plain\" id=\"packed-{}\">{}</script>\n", escape_markup(id),
                                   escape_markup(packed));
    }

    Json case_data(const CaseResult& result, const StepFinder* steps) {
        const std::ptrdiff_t index = &result - cases_.data();
        Json scenes = Json::array();
        for (const PageClip& clip : result.players) {
            store(fmt::format("{}-{}", index, scenes.size()), clip.packed);
            for (const auto& part : clip.parts) store(part->id, part->packed);
            scenes.push(clip.name);
        }
        if (!result.pictures.empty() && with_stills_.contains(&result)) {
            stored_ += fmt::format("<template id=\"pictures-{}\">", index);
            for (const std::string& picture : result.pictures)
                stored_ += fmt::format(R"(<img alt="A still of the failure" src="data:image/png;base64,{}">)",
                                       escape_markup(picture));
            stored_ += "</template>\n";
        }
        const NextSteps next = steps == nullptr || result.passed() ? NextSteps{} : steps->of(std::array{&result});
        return Json::object({{"name", result.name},
                             {"status", to_string(result.status())},
                             {"verdict", steps != nullptr  ? steps->result().word_for(result)
                                         : result.passed() ? "same"
                                                           : "changed"},
                             {"checked", checked_text(result.verdict.evidence)},
                             {"messages", Json::array(sightings_of(result), page_message)},
                             {"scenes", scenes},
                             {"show", next.show},
                             {"accept", next.clears ? next.accept : ""},
                             {"advice", next.advice_line(false)}});
    }

    std::span<const CaseResult> cases_;
    std::string list_;
    std::string stored_;
    std::set<std::string> stored_ids_;  // and those that are left out
    std::set<const CaseResult*> with_stills_;
    std::map<const Finding*, std::size_t> message_indices_;
};

}  // namespace

std::string suite_page(const SuiteResult& result) {
    const StepFinder steps(result);
    PageWriter page(result.cases);
    for (const Trouble& trouble : troubles_of(result.cases)) {
        page.open_group(trouble.title, result.word_for(*trouble.cases[0]));
        const auto notes = std::ranges::find_if(trouble.causes, &Cause::is_note);
        page.add_causes({trouble.causes.begin(), notes});
        page.add_folded_notes({notes, trouble.causes.end()});
        page.close_group(trouble.status == Status::passed ? NextSteps{} : steps.of(trouble.cases));
    }
    if (!result.strays().empty()) {
        page.open_group("goldens, whose clips or files are gone", "stale");
        for (const std::string& file : result.strays()) page.add_line("stale", file);
        page.close_group({.accept = steps.prune()});
    }
    if (!result.evidence.gaps.empty()) {
        page.open_group("in the suite", "gaps");
        for (const Finding& gap : result.evidence.gaps) page.add_line(gap.check.id, finding_text(gap));
        page.close_group();
    }
    return html_page(result.against.empty() ? "animstep test" : "animstep: changes since " + result.against,
                     result.exit_code() == exit_ok, suite_summary(result), page.body(&steps));
}

std::string diff_page(const Diff& diff, const std::array<const Setup*, 2>& setups, const std::string& title,
                      bool strict) {
    std::vector<CaseResult> cases = diff_cases(diff, true);
    if (cases.size() > diff.clips.size() + diff.unpaired.size())
        cases.back().players = page_machines(*setups[0], *setups[1], {});
    PageWriter page(cases);
    if (const std::vector<Cause> causes = causes_of(cases); !causes.empty()) {
        const auto changed = std::ranges::count(cases, Status::failed, &CaseResult::status);
        page.open_group(
            diff.same() ? "in what was checked" : fmt::format("{} of {}", changed, counted(cases.size(), "clip")),
            diff.same() ? "gaps" : "changed");
        page.add_causes(causes);
        page.close_group();
    }
    const bool passed = diff.passes(strict);
    const std::string why = diff.same() && !passed ? fmt::format("failed: {}; ", why_unproven(diff.evidence)) : "";
    return html_page(title, passed, why + diff_headline(diff), page.body(nullptr));
}

std::string notice_page(std::string_view headline, std::string_view text) {
    return html_page("animstep", false, headline, "<pre>" + escape_markup(text) + "</pre>\n");
}

}  // namespace animstep::cli
