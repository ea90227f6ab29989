#include <algorithm>
#include <animstep/events/rule_names.hpp>

namespace animstep {

RuleNames::RuleNames(const Sequence& clip) {
    std::vector<std::string_view> points;
    for (const Track& track : clip.tracks) {
        for (const Cue& cue : track.cues) {
            if (cue.until) ranges_.insert(cue.name);
            if (!cue.until) points.emplace_back(cue.name);
        }
    }
    for (const std::string_view point : points) ranges_.erase(point);
}

std::vector<std::string> RuleNames::of(const Rule& rule) const {
    if (rule.kind == RuleKind::seen) return {rule.events[0] + ".begin", rule.events[0] + ".end"};
    std::vector<std::string> names = rule.events;
    for (std::string& name : names) name += ranges_.contains(name) ? ".begin" : "";
    return names;
}

std::vector<std::size_t> FiringIndex::find(std::span<const std::string> names) const {
    std::vector<std::size_t> found;
    for (const std::string_view name : std::set<std::string_view>(names.begin(), names.end())) {
        if (const auto places = places_.find(name); places != places_.end())
            found.insert(found.end(), places->second.begin(), places->second.end());
    }
    std::ranges::sort(found);
    return found;
}

std::set<Time> scene_changes(const Sequence& clip) {
    std::set<Time> changes;
    for (const Track& track : clip.tracks) {
        if (track.kind == TrackKind::visible || track.kind == TrackKind::parent || track.kind == TrackKind::camera)
            changes.insert(track.times.begin(), track.times.end());
    }
    return changes;
}

}  // namespace animstep
