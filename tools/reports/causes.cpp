#include "reports/causes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/io/files.hpp>
#include <animstep/system/files.hpp>
#include <numeric>
#include <set>
#include <tuple>

#include "reports/findings.hpp"

namespace animstep::cli {
namespace {

constexpr std::size_t a_few = 3;

/// In the order in which they first come.
std::vector<std::string> inputs_of(std::span<const CaseResult* const> cases) {
    std::set<std::string_view> seen;
    std::vector<std::string> inputs;
    for (const CaseResult* each : cases) {
        if (seen.insert(each->input).second) inputs.push_back(printable(each->input));
    }
    return inputs;
}

/// Where one file is all that is spoken of, a clip's own name is enough.
std::string case_label(const CaseResult& result, bool with_file) {
    const bool has_file = !with_file && result.name.starts_with(result.input + "#") && !result.input.empty();
    return printable(has_file ? result.name.substr(result.input.size() + 1) : result.name);
}

std::string places_of(const Cause& cause, bool with_files) {
    const std::vector<const CaseResult*> cases = cause.cases();
    const std::vector<std::string> inputs = inputs_of(cases);
    std::map<std::string_view, std::size_t> clips;
    std::vector<std::string> names;
    for (const CaseResult* each : cases) {
        clips[each->input] = each->clips_in_input;
        names.push_back(case_label(*each, with_files && inputs.size() > 1));
    }
    std::size_t all = 0;
    for (const auto& [input, count] : clips) all += count;
    const std::string share = cases.size() == all
                                  ? fmt::format("{} clips", all == 2 ? "both" : fmt::format("all {}", all))
                              : cases.size() < all ? fmt::format("{} of the {} clips", cases.size(), all)
                                                   : counted(cases.size(), "clip");
    if (inputs.size() > 1 && all == inputs.size()) return fmt::format("in {} files ({})", all, first_few(inputs));
    if (inputs.size() > 1) return fmt::format("in {} of {} files ({})", share, inputs.size(), first_few(inputs));
    return fmt::format("in {}{}{}", share, with_files ? " of " + inputs[0] : "",
                       cases.size() == all ? "" : " (" + first_few(names) + ")");
}

/// `alone` says that the reader knows which case is meant.
std::string cause_text(const Cause& cause, bool alone, bool with_files) {
    const Finding& worst = cause.worst();
    const std::string& text = cause.sightings[0].text;
    const std::string name = case_label(*cause.sightings[0].in, with_files);
    if (cause.sightings.size() == 1)
        return alone || name.empty() || text.starts_with(name + ":") ||
                       (!with_files && worst.check.id.starts_with("clip-"))
                   ? text
                   : name + ": " + text;
    const std::string places = places_of(cause, with_files);
    if (std::ranges::all_of(cause.sightings, [&](const Sighting& each) { return each.text == text; }))
        return fmt::format("{}, {}", text, places);
    const char* example = static_cast<float>(worst.excess) > static_cast<float>(cause.sightings.back().finding->excess)
                              ? "worst in"
                              : "as in";
    if (std::ranges::any_of(cause.sightings, [&](const Sighting& each) { return each.finding->cause != worst.cause; }))
        return fmt::format("{} moves differently, {}; {} {}: {}", quote(worst.subject), places, example, name, text);
    const std::size_t start = text.find(worst.cause);
    if (start == std::string::npos) return fmt::format("{}, {}; {} {}: {}", worst.cause, places, example, name, text);
    const std::size_t end = start + worst.cause.size();
    return fmt::format("{}, {}; {} {}{}", text.substr(0, end), places, example, name, text.substr(end));
}

/// A joint that changes by another amount in each of a file's clips is one cause all the same.
std::set<std::pair<std::string_view, std::string>> restless_joints(std::span<const Sighting> sightings) {
    std::map<std::pair<std::string_view, std::string>, std::set<std::string_view>> amounts;
    for (const Sighting& each : sightings) {
        if (each.finding->check == checks::pose)
            amounts[{each.in->input, each.finding->subject}].insert(each.finding->cause);
    }
    std::set<std::pair<std::string_view, std::string>> joints;
    for (const auto& [joint, causes] : amounts) {
        if (causes.size() > a_few) joints.insert(joint);
    }
    return joints;
}

/// They have no text yet.
std::vector<Cause> grouped_by_cause(std::span<const CaseResult> cases) {
    std::vector<Sighting> sightings;
    for (const CaseResult& each : cases) std::ranges::move(sightings_of(each), std::back_inserter(sightings));
    const auto restless = restless_joints(sightings);
    using Key = std::tuple<Status, Weight, std::string_view, std::string>;
    std::map<std::pair<Key, const CaseResult*>, std::size_t> repeats;
    std::map<std::pair<Key, std::size_t>, std::size_t> slots;
    std::vector<Cause> causes;
    for (Sighting& each : sightings) {
        const Finding& finding = *each.finding;
        const bool by_joint = finding.check == checks::pose && restless.contains({each.in->input, finding.subject});
        const Key key{each.in->status(), each.weight, finding.check.id,
                      by_joint                ? fmt::format("{}\n{}", each.in->input, finding.subject)
                      : finding.cause.empty() ? each.text
                                              : finding.cause};
        const auto [slot, added] = slots.try_emplace({key, repeats[{key, each.in}]++}, causes.size());
        if (added) causes.emplace_back();
        causes[slot->second].sightings.push_back(std::move(each));
    }
    // As floats, which is how a shard's JSON has them.
    const auto rank = [](const Sighting& each) {
        return std::pair(each.weight, static_cast<float>(each.finding->excess));
    };
    for (Cause& cause : causes) std::ranges::stable_sort(cause.sightings, std::greater<>(), rank);
    std::ranges::stable_sort(causes, std::greater<>(), [&](const Cause& cause) { return rank(cause.sightings[0]); });
    return causes;
}

/// For each case, the first of those that causes tie it to.
std::vector<std::size_t> tied_cases(std::span<const CaseResult> cases, std::span<const Cause> causes) {
    std::vector<std::size_t> first(cases.size());
    std::iota(first.begin(), first.end(), 0);
    const auto root = [&](const CaseResult* each) {
        auto index = static_cast<std::size_t>(each - cases.data());
        while (first[index] != index) index = first[index] = first[first[index]];
        return index;
    };
    for (const Cause& cause : causes) {
        for (const Sighting& each : cause.sightings) {
            const std::size_t ours = root(each.in);
            const std::size_t theirs = root(cause.sightings[0].in);
            first[std::max(ours, theirs)] = std::min(ours, theirs);
        }
    }
    for (std::size_t i = 0; i < cases.size(); ++i) first[i] = root(&cases[i]);
    return first;
}

}  // namespace

std::vector<const CaseResult*> Cause::cases() const {
    std::vector<const CaseResult*> all(sightings.size());
    std::ranges::transform(sightings, all.begin(), &Sighting::in);
    return all;
}

std::vector<Sighting> sightings_of(const CaseResult& result) {
    std::vector<Sighting> all;
    for (const auto* list : {&result.verdict.findings, &result.verdict.evidence.gaps}) {
        for (const Finding& finding : *list) {
            if (!finding.explained_by.empty()) continue;
            const Weight weight = finding.fails(result.strict)               ? Weight::problem
                                  : finding.check.family == CheckFamily::gap ? Weight::gap
                                  : finding.check.family == CheckFamily::change || finding.check == checks::bytes
                                      ? Weight::change
                                  : finding.severity == Severity::warning ? Weight::warning
                                                                          : Weight::note;
            Location place{finding.where.file, finding.where.line};
            const bool is_elsewhere = !place.file.empty() && place.file != result.file;
            // Across files the case's name doesn't say which clip is meant.
            if (is_elsewhere && place.line == 0 && !finding.clip.empty()) place.file += "#" + finding.clip;
            const std::string start = is_elsewhere || place.line != 0 ? printable(to_string(place)) + ": " : "";
            all.push_back({&result, &finding, weight, start + finding_text(finding)});
        }
    }
    std::ranges::stable_sort(all, std::greater<>(), &Sighting::weight);
    return all;
}

std::vector<Trouble> troubles_of(std::span<const CaseResult> cases) {
    std::vector<Cause> causes = grouped_by_cause(cases);
    const std::vector<std::size_t> first = tied_cases(cases, causes);
    std::map<std::size_t, Trouble> by_first;
    for (Cause& cause : causes)
        by_first[first[cause.sightings[0].in - cases.data()]].causes.push_back(std::move(cause));
    for (std::size_t i = 0; i < cases.size(); ++i) {
        if (!cases[i].passed() || by_first.contains(first[i])) by_first[first[i]].cases.push_back(&cases[i]);
    }
    std::vector<Trouble> troubles;
    for (auto& [index, trouble] : by_first) {
        const std::vector<std::string> inputs = inputs_of(trouble.cases);
        const bool alone = trouble.cases.size() == 1;
        trouble.status = cases[index].status();
        trouble.title = alone ? printable(cases[index].name) : first_few(inputs);
        for (Cause& cause : trouble.causes) cause.text = cause_text(cause, alone, inputs.size() > 1);
        troubles.push_back(std::move(trouble));
    }
    std::ranges::stable_sort(troubles, std::greater<>(), [](const Trouble& each) {
        return std::pair(each.status, each.causes.empty() ? 0 : static_cast<float>(each.causes[0].worst().excess));
    });
    return troubles;
}

std::vector<Cause> causes_of(std::span<const CaseResult> cases) {
    std::vector<Cause> causes = grouped_by_cause(cases);
    for (Cause& cause : causes) cause.text = cause_text(cause, cases.size() == 1, false);
    return causes;
}

std::vector<std::string> cause_lines(std::span<const Cause> causes, std::size_t most) {
    const auto is_motion = [](const Cause& cause) { return cause.worst().excess > 0; };
    const std::size_t others = causes.size() - std::ranges::count_if(causes, is_motion);
    const std::size_t most_motions = std::max(most - std::min(others, most), most / 3);
    std::vector<std::string> lines;
    for (const Cause& cause : causes) {
        if (lines.size() < (is_motion(cause) ? most_motions : most)) lines.push_back(cause.text);
    }
    if (lines.size() < causes.size())
        lines.push_back(fmt::format("... and {} more, which --html and --json list", causes.size() - lines.size()));
    return lines;
}

std::vector<std::string> trouble_lines(const Trouble& trouble, std::size_t most) {
    const auto notes = static_cast<std::size_t>(std::ranges::count_if(trouble.causes, &Cause::is_note));
    const std::size_t unsaid = trouble.status == Status::passed ? notes - std::min(notes, a_few) : notes;
    std::vector<std::string> lines = cause_lines(std::span(trouble.causes).first(trouble.causes.size() - unsaid), most);
    if (unsaid > 0) lines.push_back(fmt::format("... and {}, which --html and --json list", counted(unsaid, "note")));
    if (trouble.cases.size() == 1 && !trouble.cases[0]->summary.empty())
        lines.insert(lines.begin(), trouble.cases[0]->summary);
    return lines;
}

Json cause_json(const Cause& cause, std::string_view key) {
    const std::string_view id = cause.worst().check.id;
    return Json::object({{"check", id},
                         {"kind", id},
                         {"message", cause.text},
                         {key, Json::array(cause.cases(), [](const CaseResult* each) { return Json(each->name); })}});
}

std::string first_few(std::vector<std::string> names, std::size_t few) {
    const std::size_t more = names.size() > few + 1 ? names.size() - few : 0;
    names.resize(names.size() - more);
    return join(names, ", ") + (more > 0 ? fmt::format(" and {} more", more) : "");
}

std::vector<StaleGroup> stale_groups(std::span<const std::string> files) {
    std::map<Path, std::vector<std::string>> by_folder;
    for (const std::string& file : files) by_folder[Path(file).parent_path()].push_back(file);
    std::vector<StaleGroup> groups;
    for (auto& [folder, within] : by_folder) {
        if (within.size() <= a_few + 1) {
            for (const std::string& file : within) groups.push_back({printable(file), file});
            continue;
        }
        const std::string first = within[0];
        for (std::string& file : within) file = printable(Path(file).filename().string());
        groups.push_back(
            {fmt::format("{} goldens in {} ({})", within.size(), printable(path_text(folder)), first_few(within)),
             first});
    }
    return groups;
}

}  // namespace animstep::cli
