#include <algorithm>
#include <animstep/machine/layout.hpp>

namespace animstep::machines {

bool Requirement::is_met_by(double now) const {
    switch (comparison) {
        case Comparison::is_set:
            return now != 0;
        case Comparison::is_not_set:
            return now == 0;
        case Comparison::greater:
            return now > value;
        case Comparison::less:
            return now < value;
        case Comparison::equal:
            return now == value;
        default:
            return now != value;
    }
}

void RequirementIndex::add(std::size_t position, const Requirements& requirements,
                           std::span<const Parameter> parameters) {
    const auto unmet = std::ranges::find_if(
        requirements, [&](const Requirement& each) { return !each.is_met_by(parameters[each.parameter].start); });
    if (unmet == requirements.end()) return met_at_start_.push_back(position);
    by_unmet_parameter_.emplace(unmet->parameter, position);
}

std::vector<std::size_t> RequirementIndex::candidates(const ChangedParameters& changed) const {
    std::vector<std::size_t> positions = met_at_start_;
    for (const auto& [parameter, value] : changed) {
        for (auto [each, end] = by_unmet_parameter_.equal_range(parameter); each != end; ++each)
            positions.push_back(each->second);
    }
    std::ranges::sort(positions);
    return positions;
}

Layout::Layout(const Machine& machine)
    : clips(clips_of(machine)), parameters(machine.parameters), pulsed_by(clips.switches.size(), {none, none}) {
    for (std::size_t index = 0; index < parameters.size(); ++index)
        parameter_indices.emplace(parameters[index].name, index);
}

std::size_t Layout::parameter(const std::string& name) {
    const auto [entry, is_new] = parameter_indices.emplace(name, parameters.size());
    if (is_new) parameters.push_back({name});
    return entry->second;
}

Requirements Layout::requirements_of(std::span<const Condition> conditions) {
    Requirements requirements;
    for (const Condition& each : conditions)
        requirements.push_back({parameter(each.parameter), each.comparison, each.value});
    return requirements;
}

MachineMove Layout::setting(std::size_t index, double value) const {
    return {.op = MachineMove::Op::set,
            .name = parameters[index].name,
            .value = {value},
            .is_flag = parameters[index].kind >= ParameterKind::flag};
}

std::size_t Layout::add_place(Place place) {
    if (place.parent != none) places[place.parent].inner.push_back(places.size());
    places.push_back(std::move(place));
    return places.size() - 1;
}

std::size_t Layout::add_use(const std::string& clip, std::size_t place, const MachineMoves& favour) {
    const auto found = clips.by_name.find(clip);
    if (found == clips.by_name.end()) {
        if (!clip.empty()) unread_clips.insert(clip);
        return none;
    }
    for (const ClipSwitch& keyed : found->second.switches) {
        if (!keyed.pulse) continue;
        std::size_t& first = pulsed_by[keyed.index][*keyed.pulse ? 1 : 0];
        first = std::min(first, uses.size());
    }
    places[place].uses.push_back(uses.size());
    uses.push_back({&found->second, place, favour});
    return uses.size() - 1;
}

void Layout::add_script_ways(std::span<const std::size_t> siblings, std::size_t shared,
                             const std::set<std::size_t>& entered) {
    for (const std::size_t place : siblings) {
        places[place].shared_ways = shared;
        if (entered.contains(place)) continue;
        // With no route to it, a travel jumps.
        shared_ways[shared]
            .emplace_back(Way{.to = place, .request = places[place].jump, .is_guess = true})
            .request->op = MachineMove::Op::travel;
    }
}

}  // namespace animstep::machines
