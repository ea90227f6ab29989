#include <algorithm>
#include <animstep/machine_checks/steering.hpp>
#include <cmath>

namespace animstep::machines {
namespace {

/// Requirements that must hold or must fail, and values that bring that about.
struct Assignment {
    std::vector<std::pair<Requirement, bool>> demands;
    std::map<std::size_t, double> values;
};

class Steerer {
public:
    Steerer(const MachinePlayer& player, std::size_t from, std::size_t goal)
        : player_(&player), from_(from), goal_(goal) {}

    [[nodiscard]] double value_of(const Assignment& assignment, std::size_t parameter) const {
        const auto found = assignment.values.find(parameter);
        return found == assignment.values.end() ? player_->parameter(parameter) : found->second;
    }

    /// Returns false, and changes nothing, if no value suits this and the earlier demands.
    bool demand(Assignment& assignment, const Requirement& requirement, bool holds) const {
        const std::size_t parameter = requirement.parameter;
        const ParameterKind kind = player_->layout().parameters[parameter].kind;
        assignment.demands.emplace_back(requirement, holds);
        std::vector<double> candidates{value_of(assignment, parameter), 0, 1};
        for (const auto& [each, wanted] : assignment.demands) {
            if (each.parameter != parameter || kind >= ParameterKind::flag) continue;
            for (const double step : {0.0, 1.0, -1.0, 0.01, -0.01, 1e-5, -1e-5})
                candidates.push_back(kind == ParameterKind::whole ? std::floor(each.value + step) : each.value + step);
        }
        for (const double value : candidates) {
            const auto suits = [&](const auto& each) {
                return each.first.parameter != parameter || each.first.is_met_by(value) == each.second;
            };
            if (!std::ranges::all_of(assignment.demands, suits)) continue;
            assignment.values[parameter] = value;
            return true;
        }
        assignment.demands.pop_back();
        return false;
    }

    [[nodiscard]] bool is_open(const Assignment& assignment, const Way& way) const {
        return !way.request && !way.requirements.empty() && (way.can_restart || way.to != goal_) &&
               std::ranges::all_of(way.requirements, [&](const Requirement& each) {
                   return each.is_met_by(value_of(assignment, each.parameter));
               });
    }

    /// Those out of the two places and their parents.
    [[nodiscard]] std::vector<const Way*> open_ways(const Assignment& assignment) const {
        const Layout& layout = player_->layout();
        ChangedParameters changed = player_->changed_parameters();
        changed.insert(assignment.values.begin(), assignment.values.end());
        std::vector<const Way*> ways;
        for (const std::size_t first : {from_, goal_}) {
            for (std::size_t place = first; place != none; place = layout.places[place].parent) {
                const std::size_t shared = layout.places[place].shared_ways;
                if (const auto index = layout.shared_way_indices.find(shared);
                    index != layout.shared_way_indices.end()) {
                    for (const std::size_t each : index->second.candidates(changed))
                        ways.push_back(&layout.shared_ways[shared][each]);
                }
                for (const Way& way : layout.places[place].ways) ways.push_back(&way);
            }
        }
        std::erase_if(ways, [&](const Way* way) { return !is_open(assignment, *way); });
        return ways;
    }

    /// Closing one way can open another, so this backtracks.
    bool close_all(Assignment& assignment) {
        const std::vector<const Way*> open = open_ways(assignment);
        if (open.empty()) return true;
        for (const Requirement& each : open[0]->requirements) {
            Assignment tried = assignment;
            if (--tries_left_ < 0 || !demand(tried, each, false) || !close_all(tried)) continue;
            assignment = std::move(tried);
            return true;
        }
        return false;
    }

    void close_most(Assignment& assignment) const {
        for (const Way* way : open_ways(assignment)) {
            for (const Requirement& each : way->requirements) {
                if (!is_open(assignment, *way) || demand(assignment, each, false)) break;
            }
        }
    }

private:
    const MachinePlayer* player_;
    std::size_t from_;
    std::size_t goal_;
    int tries_left_ = 200;
};

}  // namespace

Steering steer(const MachinePlayer& player, const Requirements& wanted, std::size_t from, std::size_t goal) {
    const Layout& layout = player.layout();
    Steerer steerer(player, from, goal);
    Assignment assignment;
    Steering steering;
    for (const Requirement& each : wanted)
        steering.meets_wanted = steerer.demand(assignment, each, true) && steering.meets_wanted;
    // The way that is wanted stays open, and so does any that needs no more than it does.
    steering.avoids_all = wanted.empty() && steerer.close_all(assignment);
    for (int round = 0; round < 2 && !steering.avoids_all; ++round) steerer.close_most(assignment);
    for (const auto& [parameter, value] : assignment.values) {
        if (value != player.parameter(parameter)) steering.moves.push_back(layout.setting(parameter, value));
    }
    return steering;
}

}  // namespace animstep::machines
