#include <algorithm>
#include <animstep/base/verdict.hpp>

namespace animstep {

void Evidence::count(const std::string& things, std::size_t number) {
    if (number > 0) checked[things] += number;
}

void Evidence::skip(std::string reason, const Check& check) {
    if (std::ranges::count(gaps, reason, &Finding::message) == 0)
        gaps.push_back({.check = check, .message = std::move(reason)});
}

std::vector<std::string> Evidence::not_checked() const {
    std::vector<std::string> reasons(gaps.size());
    std::ranges::transform(gaps, reasons.begin(), &Finding::message);
    return reasons;
}

void Evidence::add(const Evidence& other) {
    for (const auto& [things, number] : other.checked) count(things, number);
    for (const Finding& gap : other.gaps) {
        if (std::ranges::count(gaps, gap.message, &Finding::message) == 0) gaps.push_back(gap);
    }
    given = given || other.given;
    judged = judged || other.judged;
}

void Verdict::add(Verdict other) {
    std::ranges::move(other.findings, std::back_inserter(findings));
    evidence.add(other.evidence);
}

bool Verdict::passes(bool strict) const {
    const auto fails = [&](const Finding& each) { return each.fails(strict); };
    return std::ranges::none_of(findings, fails) && std::ranges::none_of(evidence.gaps, fails) &&
           !evidence.judged_nothing();
}

}  // namespace animstep
