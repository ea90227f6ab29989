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
    Steerer(const MachinePlayer& player, std::size_t goal) : player_(&player), goal_(goal) {}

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

    /// Closing one way can open another, so this backtracks.
    bool close_all(Assignment& assignment, std::span<const std::span<const Way>> lists) {
        for (const std::span<const Way> ways : lists) {
            const auto open = std::ranges::find_if(ways, [&](const Way& way) { return is_open(assignment, way); });
            if (open == ways.end()) continue;
            for (const Requirement& each : open->requirements) {
                Assignment tried = assignment;
                if (--tries_left_ < 0 || !demand(tried, each, false) || !close_all(tried, lists)) continue;
                assignment = std::move(tried);
                return true;
            }
            return false;
        }
        return true;
    }

    void close_most(Assignment& assignment, std::span<const std::span<const Way>> lists) const {
        for (const std::span<const Way> ways : lists) {
            for (const Way& way : ways) {
                for (const Requirement& each : way.requirements) {
                    if (!is_open(assignment, way) || demand(assignment, each, false)) break;
                }
            }
        }
    }

private:
    const MachinePlayer* player_;
    std::size_t goal_;
    int tries_left_ = 200;
};

}  // namespace

Steering steer(const MachinePlayer& player, const Requirements& wanted, std::size_t from, std::size_t goal) {
    const Layout& layout = player.layout();
    std::vector<std::span<const Way>> lists;
    const auto add = [&](std::span<const Way> ways) {
        if (std::ranges::count(lists, ways.data(), [](std::span<const Way> each) { return each.data(); }) == 0)
            lists.push_back(ways);
    };
    for (const std::size_t first : {from, goal}) {
        for (std::size_t place = first; place != none; place = layout.places[place].parent) {
            if (layout.places[place].shared_ways != none) add(layout.shared_ways[layout.places[place].shared_ways]);
            add(layout.places[place].ways);
        }
    }
    Steerer steerer(player, goal);
    Assignment assignment;
    Steering steering;
    for (const Requirement& each : wanted)
        steering.meets_wanted = steerer.demand(assignment, each, true) && steering.meets_wanted;
    // The way that is wanted stays open, and so does any that needs no more than it does.
    steering.avoids_all = wanted.empty() && steerer.close_all(assignment, lists);
    for (int round = 0; round < 2 && !steering.avoids_all; ++round) steerer.close_most(assignment, lists);
    for (const auto& [parameter, value] : assignment.values) {
        if (value != player.parameter(parameter)) steering.moves.push_back(layout.setting(parameter, value));
    }
    return steering;
}

}  // namespace animstep::machines
