#include "suite/demands.hpp"

#include <algorithm>
#include <animstep/base/text.hpp>
#include <set>

namespace animstep::cli {

std::vector<Demand> demands_of(const Suite& suite) {
    std::vector<Demand> demands;
    std::set<const Document*> seen;  // every entry has the rules of the suite's top
    for (const SuiteEntry& entry : suite.entries) {
        for (const SuiteRule& rule : entry.suite_rules) {
            if (rule.clips.empty() || !seen.insert(rule.text.get()).second) continue;
            demands.push_back(
                {fmt::format("the rule on line {} of the suite, since {} matches no clip; mend or delete it",
                             rule.text->root().line(), quote(join(rule.clips, ", "))),
                 [&rule](const Job& job, const Listing& each) {
                     return !each.clip.empty() && rule.applies_to(job.name, each.clip) &&
                            std::ranges::count(job.entry->suite_rules, rule.text, &SuiteRule::text) > 0;
                 }});
        }
    }
    std::map<std::uint32_t, std::string> machine_rules;
    for (const SuiteEntry& entry : suite.entries) {
        for (const MachineRule& rule : entry.machine_rules) machine_rules.emplace(rule.where.line, rule.event);
    }
    for (const auto& rule : machine_rules) {
        demands.push_back({fmt::format("the rule on line {} of the suite, since no state machine plays such a clip "
                                       "with {}; mend or delete it",
                                       rule.first, quote(rule.second)),
                           [line = rule.first](const Job& /*job*/, const Listing& each) {
                               return std::ranges::count(each.machine_rules, line) > 0;
                           }});
    }
    const auto has_player = [](const SuiteEntry& entry) { return !entry.player.empty(); };
    if (std::ranges::any_of(suite.entries, has_player))
        demands.push_back(
            {"the `player`, since no clip has an event for it to fire",
             [=](const Job& job, const Listing& each) { return has_player(*job.entry) && each.has_events; }});
    const auto stresses_game = [](const SuiteEntry& entry) { return entry.stresses && !entry.game.empty(); };
    if (std::ranges::any_of(suite.entries, &SuiteEntry::stresses) && std::ranges::none_of(suite.entries, stresses_game))
        demands.push_back({"`stress`, since no clip has an event, and there is no `game`",
                           [](const Job& job, const Listing& each) { return job.entry->stresses && each.has_events; }});
    return demands;
}

void drop_met(const Job& job, std::span<const Listing> listed, std::vector<Demand>& demands) {
    std::erase_if(demands, [&](const Demand& demand) {
        return std::ranges::any_of(listed, [&](const Listing& each) { return demand.is_met_by(job, each); });
    });
}

}  // namespace animstep::cli
