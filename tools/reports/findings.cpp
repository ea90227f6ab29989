#include "reports/findings.hpp"

#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>

#include "cli/console.hpp"

namespace animstep::cli {

Json finding_json(const Finding& finding) {
    const Check& check = finding.check;
    Json json = Json::object({{"check", check.id},
                              {"severity", to_string(finding.severity)},
                              {"message", finding.message},
                              {"clip", finding.clip},
                              {"subject", finding.subject},
                              {"time", finding.time},
                              {"until", finding.until},
                              {"frame", finding.frame},
                              {"size", finding.size ? Json(static_cast<float>(*finding.size)) : Json()},
                              {"file", finding.where.file},
                              {"line", finding.where.line == 0 ? Json() : Json(finding.where.line)}});
    if (check.about != About::other) json.set(check.about == About::entity ? "entity" : "event", finding.subject);
    if (finding.known) json.set("known", true);
    if (!finding.cause.empty()) json.set("cause", finding.cause);
    if (!finding.explained_by.empty()) json.set("explained_by", finding.explained_by);
    if (finding.excess > 0) json.set("excess", static_cast<float>(finding.excess));
    if (finding.parts)
        json.set("local", parts_json(*finding.parts))
            .set("worst_entity", finding.worst_entity)
            .set("carried", Json::array(finding.carried));
    return json;
}

Json parts_json(const PoseParts& parts) {
    return Json::object({{"position", static_cast<float>(parts.position)},
                         {"degrees", static_cast<float>(parts.degrees)},
                         {"scale", static_cast<float>(parts.scale)}});
}

Finding read_finding(const Node& node) {
    const auto text = [&](std::string_view key) {
        const auto value = node.find(key);
        return value && !value->is_null() ? value->string() : "";
    };
    const auto time = [&](std::string_view key) { return try_decimal_time(text(key), Time{Time::per_second}); };
    const auto check = [&](std::string_view key) {
        const auto* found = std::ranges::find(checks::all, text(key), &Check::id);
        if (found == checks::all.end()) node.fail("this animstep has no check {}", quote(text(key)));
        return *found;
    };
    Finding finding{.check = check("check"),
                    .subject = text("subject"),
                    .message = text("message"),
                    .time = time("time"),
                    .size = try_number(text("size")),
                    .where = {text("file"), static_cast<std::uint32_t>(try_integer(text("line")).value_or(0))},
                    .frame = try_integer(text("frame")),
                    .clip = text("clip"),
                    .worst_entity = text("worst_entity"),
                    .until = time("until"),
                    .cause = text("cause"),
                    .explained_by = text("explained_by").empty() ? "" : check("explained_by").id,
                    .excess = try_number(text("excess")).value_or(0),
                    .known = text("known") == "true"};
    for (const Severity severity : {Severity::note, Severity::warning, Severity::error}) {
        if (text("severity") == to_string(severity)) finding.severity = severity;
    }
    for (const Node& carried : node.items("carried")) finding.carried.push_back(carried.string());
    if (const auto local = node.find("local"))
        finding.parts = {local->at("position").number(), local->at("degrees").number(), local->at("scale").number()};
    return finding;
}

std::string finding_text(const Finding& finding) {
    const Check& check = finding.check;
    if (check.family == CheckFamily::gap) {
        const bool is_new = check == checks::not_checked && finding.severity == Severity::error;
        return (is_new ? "new, and not checked: " : "not checked: ") + printable(finding.message);
    }
    const std::string rank = finding.known ? "known: "
                             : finding.severity == Severity::error || check.family == CheckFamily::change
                                 ? ""
                                 : to_string(finding.severity) + ": ";
    return check.family <= CheckFamily::change ? rank + finding.message
                                               : fmt::format("{}{}: {}", rank, check.id, finding.message);
}

void print_findings(std::span<const Finding> findings) {
    constexpr int most_alike = 3;
    std::map<std::pair<std::string_view, std::string>, int> seen;
    std::size_t hidden = 0;
    for (const Finding& finding : findings) {
        const bool shown = ++seen[{finding.check.id, finding.subject}] <= most_alike;
        if (shown)
            print_line(diagnostic(
                {finding.where.file, finding.where.line},
                (finding.severity == Severity::warning ? "warning: " : "") + toned(finding.check.id, Tone::bad),
                finding.message));
        hidden += shown ? 0 : 1;
    }
    if (hidden > 0) print_line(fmt::format("... and {} more like these; --json lists them", hidden));
}

std::string checked_text(const Evidence& evidence) {
    std::vector<std::string> parts;
    for (const auto& [things, number] : evidence.checked) {
        const std::string one = things == "vertices" ? "vertex"
                                : things.ends_with("ies")
                                    ? things.substr(0, things.size() - 3) + "y"
                                    : things.substr(0, things.size() - (things.ends_with("hes") ? 2
                                                                        : things.ends_with('s') ? 1
                                                                                                : 0));
        parts.push_back(counted(number, printable(one), printable(things)));
    }
    return join(parts, ", ");
}

std::string_view why_unproven(const Evidence& evidence) {
    if (evidence.judged_nothing()) return "nothing could be judged";
    return std::ranges::count(evidence.gaps, checks::not_judged, &Finding::check) > 0
               ? "not all that was asked for could be judged"
               : "the run is strict, and the adapter or its log left something open";
}

void print_evidence(const Evidence& evidence) {
    for (const std::string& reason : evidence.not_checked())
        print_line(toned("not checked", Tone::notice) + ": " + printable(reason));
    if (!evidence.checked.empty()) print_line("checked: " + checked_text(evidence));
}

Json& add_evidence(const Evidence& evidence, Json& object) {
    Json checked = Json::object();
    for (const auto& [things, number] : evidence.checked) checked.set(things, number);
    return object.set("checked", std::move(checked))
        .set("not_checked", Json::array(evidence.not_checked()))
        .set("gaps", Json::array(evidence.gaps, finding_json));
}

Evidence read_evidence(const Node& object) {
    Evidence evidence;
    if (const auto checked = object.find("checked")) {
        for (const auto& [things, number] : checked->members())
            evidence.count(things.string(), number.integer(0, std::int64_t{1} << 53));
    }
    for (const Node& gap : object.items("gaps")) evidence.gaps.push_back(read_finding(gap));
    return evidence;
}

}  // namespace animstep::cli
