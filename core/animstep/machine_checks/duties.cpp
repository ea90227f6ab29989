#include <fmt/format.h>

#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/machine_checks/duties.hpp>

namespace animstep::machines {
namespace {

bool has_event(const MachineClip& clip, const std::string& name) {
    return std::ranges::count(clip.events, name, &ClipEvent::name) > 0;
}

bool speaks_of(const MachineRule& rule, const MachineClip& clip) {
    if (rule.clips.empty()) return has_event(clip, rule.event);
    return std::ranges::any_of(rule.clips, [&](const std::string& pattern) {
        return matches_pattern(pattern, clip.name) || matches_pattern(pattern, clip.source->name) ||
               (contains(pattern, "#") && matches_pattern("*" + pattern, clip.source->file + "#" + clip.source->name));
    });
}

}  // namespace

bool is_about(const MachineRule& rule, const Machine& machine) {
    return std::ranges::any_of(clips_of(machine).by_name,
                               [&](const auto& each) { return speaks_of(rule, each.second); });
}

Duties duties_of(const Layout& layout, std::span<const MachineRule> rules, std::vector<Finding>& broken) {
    Duties duties;
    for (const MachineRule& rule : rules) {
        for (const auto& [name, clip] : layout.clips.by_name) {
            if (!speaks_of(rule, clip)) continue;
            const std::string& lacking = has_event(clip, rule.event) && rule.closer ? *rule.closer : rule.event;
            if (!has_event(clip, lacking)) {
                std::vector<std::string_view> names;
                for (const ClipEvent& event : clip.events) names.emplace_back(event.name);
                broken.push_back({.check = rule.closer ? checks::left_open : checks::always_rule,
                                  .subject = lacking,
                                  .message = fmt::format("the rule names {}, which is not an event of {}{}",
                                                         quote(lacking), printable(name), suggestion(lacking, names)),
                                  .where = rule.where});
                continue;
            }
            for (std::size_t event = 0; event < clip.events.size(); ++event) {
                if (clip.events[event].name != rule.event) continue;
                if (rule.closer) duties[&clip].closers[event] = *rule.closer;
                if (!rule.closer) duties[&clip].always.insert(event);
            }
        }
    }
    return duties;
}

}  // namespace animstep::machines
