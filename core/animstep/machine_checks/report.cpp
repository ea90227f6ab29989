#include <fmt/format.h>

#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/machine_checks/report.hpp>
#include <animstep/machine_checks/witness.hpp>

namespace animstep::machines {
namespace {

std::string sentence_of(const Flaw& flaw, const Layout& layout) {
    const Place& place = layout.places[flaw.key.place];
    const std::string state = printable(place.name);
    const std::string clip = printable(layout.uses[flaw.use].clip->name);
    const std::string subject = quote(flaw.key.subject);
    const std::string time = trimmed_decimals(flaw.time, 3) + " s" + (place.uses.size() > 1 ? " of " + clip : "");
    const std::string next = flaw.then_in == none || flaw.then_in == flaw.key.place
                                 ? ""
                                 : " for " + printable(layout.places[flaw.then_in].name);
    const std::string until = flaw.lingers ? " until a later clip puts it right" : "";
    switch (flaw.key.kind) {
        case FlawKind::never_fires:
            return fmt::format("{} is due at {} {} {}, which {}", subject, time, place.uses.size() > 1 ? "in" : "of",
                               state, flaw.other);
        case FlawKind::on_unasked:
            return fmt::format(
                "{} is {} in every clip that doesn't key it, where {} makes it so only for a while; key it as {} in "
                "RESET",
                subject, flaw.other, state, flaw.other == "true" ? "false" : "true");
        case FlawKind::switch_left_on:
            return fmt::format("{} is left{}, and {} stays {}{}; it is made so at {}", state, next, subject, flaw.other,
                               until, time);
        case FlawKind::pair_left_open:
            return fmt::format("{} is left{} after {} and before {}{}", state, next, subject, quote(flaw.other), until);
        case FlawKind::cut_off:
            return fmt::format("{} is left{} without {}, which is due at {}", state, next, subject, time);
        default:
            return fmt::format("{} fires from both {} and {}, which {} blends", subject, printable(flaw.other), clip,
                               state);
    }
}

Check check_of(FlawKind kind) {
    return kind == FlawKind::never_fires ? checks::never_fires
           : kind == FlawKind::cut_off   ? checks::always_rule
           : kind == FlawKind::doubled   ? checks::doubled
                                         : checks::left_open;
}

}  // namespace

Finding finding_of(const FoundFlaw& found, const Machine& machine, const Layout& layout) {
    const Flaw& flaw = found.flaw;
    const std::string story = tell_moves(found.moves);
    std::string message = sentence_of(flaw, layout) + (found.doubt.empty() ? "" : " (" + found.doubt + ")");
    if (!story.empty())
        message = flaw.key.kind == FlawKind::never_fires ? message + "; to see it, " + story : story + ": " + message;
    const bool is_certain = found.doubt.empty() && !flaw.lingers && flaw.key.kind != FlawKind::doubled;
    return {.check = check_of(flaw.key.kind),
            .subject = flaw.key.subject,
            .message = std::move(message),
            .time = seconds(flaw.time),
            .where = {machine.file, layout.places[flaw.key.place].line},
            .severity = is_certain ? Severity::error : Severity::warning};
}

std::vector<Finding> find_instant_cycles(const Machine& machine, const Layout& layout) {
    const auto next_of = [&](std::size_t place) {
        const std::vector<Way>& ways = layout.places[place].ways;
        const auto way = std::ranges::find_if(ways, &Way::is_instant);
        return way == ways.end() ? none : way->to;
    };
    std::vector<Finding> findings;
    std::vector<std::size_t> reached_from(layout.places.size(), none);
    for (std::size_t first = 0; first < layout.places.size(); ++first) {
        std::size_t place = first;
        for (; place != none && reached_from[place] == none; place = next_of(place)) reached_from[place] = first;
        if (place == none || reached_from[place] != first) continue;
        std::vector<std::string> names{layout.places[place].name};
        for (std::size_t each = next_of(place); each != place && names.size() < 8; each = next_of(each))
            names.push_back(layout.places[each].name);
        findings.push_back(
            {.check = checks::instant_cycle,
             .subject = names[0],
             .message = fmt::format("{} -> {} is a cycle of transitions that need nothing and take no time, so none of "
                                    "its states plays; give one a condition, or make it wait",
                                    printable(join(names, " -> ")), printable(names[0])),
             .where = {machine.file, layout.places[place].line}});
    }
    return findings;
}

}  // namespace animstep::machines
