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

void print_not_checked(std::span<const std::string> reasons) {
    for (const std::string& reason : reasons) print_line(toned("not checked", Tone::notice) + ": " + reason);
}

}  // namespace animstep::cli
