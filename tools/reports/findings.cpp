#include "reports/findings.hpp"

#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>

#include "cli/console.hpp"

namespace animstep::cli {

Json finding_json(const Finding& finding) {
    return Json::object({{"rule", finding.check.id},
                         {"event", finding.subject},
                         {"message", finding.message},
                         {"clip", finding.clip},
                         {"due", finding.time},
                         {"frame", finding.frame},
                         {"file", finding.where.file},
                         {"line", finding.where.line == 0 ? Json() : Json(finding.where.line)}});
}

void print_findings(std::span<const Finding> findings) {
    constexpr int most_alike = 3;
    std::map<std::pair<std::string_view, std::string>, int> seen;
    std::size_t hidden = 0;
    for (const Finding& finding : findings) {
        const bool shown = ++seen[{finding.check.id, finding.subject}] <= most_alike;
        if (shown)
            print_line(diagnostic({finding.where.file, finding.where.line}, toned(finding.check.id, Tone::bad),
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
                                    : things.substr(0, things.size() - (things.ends_with("shes") ? 2
                                                                        : things.ends_with('s')  ? 1
                                                                                                 : 0));
        parts.push_back(counted(number, printable(one), printable(things)));
    }
    return join(parts, ", ");
}

std::vector<std::string> gap_lines(const Evidence& evidence) {
    std::vector<std::string> lines;
    lines.reserve(evidence.gaps.size());
    for (const std::string& reason : evidence.not_checked()) lines.push_back("not checked: " + printable(reason));
    return lines;
}

std::string_view why_unproven(const Evidence& evidence) {
    return evidence.judged_nothing() ? "nothing could be judged" : "the run is strict, and not everything was checked";
}

void print_evidence(const Evidence& evidence) {
    for (const std::string& reason : evidence.not_checked())
        print_line(toned("not checked", Tone::notice) + ": " + printable(reason));
    if (!evidence.checked.empty()) print_line("checked: " + checked_text(evidence));
}

Json& add_evidence(const Evidence& evidence, Json& object) {
    Json checked = Json::object();
    for (const auto& [things, number] : evidence.checked) checked.set(things, number);
    return object.set("checked", std::move(checked)).set("not_checked", Json::array(evidence.not_checked()));
}

Evidence read_evidence(const Node& object) {
    Evidence evidence;
    if (const auto checked = object.find("checked")) {
        for (const auto& [things, number] : checked->members())
            evidence.count(things.string(), number.integer(0, std::int64_t{1} << 53));
    }
    for (const Node& reason : object.items("not_checked")) evidence.skip(reason.string());
    return evidence;
}

}  // namespace animstep::cli
