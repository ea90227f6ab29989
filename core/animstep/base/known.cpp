#include <algorithm>
#include <animstep/base/known.hpp>
#include <animstep/base/text.hpp>
#include <cmath>

namespace animstep {
namespace {

// A re-export may move a finding by a frame, and change its size a little.
constexpr Time known_drift = milliseconds(50);
constexpr double known_growth = 1.25;

bool is_at_same_place(const Finding& a, const Finding& b) {
    if (!a.time || !b.time) return a.time == b.time;
    return *a.time <= b.until.value_or(*b.time) + known_drift && *b.time <= a.until.value_or(*a.time) + known_drift;
}

bool covers(const Known& known, const Finding& finding) {
    const Finding& like = known.like;
    if (like.check.id != finding.check.id || finding.severity > like.severity) return false;
    const std::string_view subject = finding.subject;
    // A pattern may leave out a joint's namespace.
    if (known.everywhere)
        return matches_pattern(like.subject, subject) ||
               matches_pattern(like.subject, subject.substr(subject.rfind(':') + 1));
    if (finding.severity == Severity::note || like.subject != subject) return false;
    // Only its message says which rule it is, and how badly it is broken.
    if (finding.check.about == About::rule || (subject.empty() && !finding.time))
        return like.message == finding.message;
    return is_at_same_place(like, finding) &&
           std::abs(finding.size.value_or(0)) <= known_growth * std::abs(like.size.value_or(0));
}

}  // namespace

std::vector<bool> set_aside(std::span<const Known> known, Verdict& verdict) {
    std::vector<bool> used(known.size());
    for (std::vector<Finding>* list : {&verdict.findings, &verdict.evidence.gaps}) {
        std::vector<Finding> shown;
        for (Finding& finding : *list) {
            bool hidden = false;
            for (std::size_t i = 0; i < known.size(); ++i) {
                if ((used[i] && !known[i].everywhere) || !covers(known[i], finding)) continue;
                used[i] = finding.known = true;
                finding.severity = Severity::note;
                hidden = hidden || known[i].hides;
            }
            hidden ? verdict.evidence.count("accepted findings", 1) : shown.push_back(std::move(finding));
        }
        *list = std::move(shown);
    }
    return used;
}

}  // namespace animstep
