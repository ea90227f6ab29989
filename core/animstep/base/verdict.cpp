#include <algorithm>
#include <animstep/base/verdict.hpp>

namespace animstep {

void Evidence::count(const std::string& things, std::size_t number) {
    if (number > 0) checked[things] += number;
}

void Evidence::skip(std::string reason) {
    if (std::ranges::find(not_checked, reason) == not_checked.end()) not_checked.push_back(std::move(reason));
}

void Evidence::add(const Evidence& other) {
    for (const auto& [things, number] : other.checked) count(things, number);
    for (const std::string& reason : other.not_checked) skip(reason);
    given = given || other.given;
    judged = judged || other.judged;
}

void Verdict::add(Verdict other) {
    std::ranges::move(other.findings, std::back_inserter(findings));
    evidence.add(other.evidence);
}

bool Verdict::passes(bool strict) const {
    const Severity failing = strict ? Severity::warning : Severity::error;
    if (std::ranges::any_of(findings, [&](const Finding& each) { return each.severity >= failing; })) return false;
    return !evidence.judged_nothing() && (!strict || evidence.not_checked.empty());
}

}  // namespace animstep
