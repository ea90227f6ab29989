#include <algorithm>
#include <animstep/machine_checks/explorer.hpp>
#include <animstep/machine_checks/steering.hpp>
#include <cmath>
#include <tuple>

namespace animstep::machines {
namespace {

/// Past this many transitions, a jump by a script says more than the whole way there would.
constexpr int deepest_way = 16;

/// A way that all siblings share is tried from this many of them.
constexpr int shared_way_tries = 3;

constexpr double longest_wait = 1e6;  // seconds; more than any search has frames for

}  // namespace

bool is_ended_by_scripts(const Layout& layout, std::size_t place) {
    const auto needs_no_timing = [](const Way& way) { return way.due || (!way.request && way.requirements.empty()); };
    for (; place != none; place = layout.places[place].parent) {
        if (std::ranges::any_of(layout.places[place].ways, needs_no_timing)) return false;
    }
    return true;
}

Explorer::Explorer(const MachinePlayer& start, const Duties& duties, std::span<const Time> frames,
                   std::int64_t& frames_left)
    : start_(start, duties, frames_left),
      duties_(&duties),
      frames_(frames),
      arrivals_(start.layout().places.size()),
      ways_in_(arrivals_.size()),
      longest_fade_in_(arrivals_.size()) {
    const auto note = [&](std::span<const Way> ways) {
        for (const Way& way : ways) {
            if (way.to != none) longest_fade_in_[way.to] = std::max(longest_fade_in_[way.to], way.fade);
        }
    };
    for (const Place& place : layout().places) note(place.ways);
    for (const std::vector<Way>& ways : layout().shared_ways) note(ways);
}

void Explorer::reach_all() {
    try_entrance(none, {});
    std::vector<int> tries(layout().shared_ways.size());
    for (std::size_t unreached = 0; !waiting_.empty() || unreached < arrivals_.size();) {
        if (waiting_.empty()) {
            if (const auto jump = has_reached(unreached) ? std::nullopt : jump_into(unreached))
                try_entrance(unreached, *jump);
            ++unreached;
            continue;
        }
        const std::size_t from = waiting_.front();
        waiting_.pop_front();
        const Place& place = layout().places[from];
        const bool shares = place.shared_ways != none && tries[place.shared_ways]++ < shared_way_tries;
        for (const std::span<const Way> ways :
             {std::span(place.ways), shares ? layout().shared_ways[place.shared_ways] : std::span<const Way>()}) {
            for (const Way& way : ways) {
                if (way.to == none || way.is_guess) continue;
                ways_in_[way.to].push_back({from, &way});
                if (!has_reached(way.to)) try_entrance(way.to, {from, &way});
            }
        }
    }
}

/// Whatever else it comes upon is reached too.
void Explorer::try_entrance(std::size_t goal, const Entrance& entrance) {
    const int depth = entrance.from == none ? 0 : arrivals_[entrance.from]->depth + 1;
    if (const auto jump = depth > deepest_way ? jump_into(goal) : std::nullopt; jump && jump->way != entrance.way)
        return try_entrance(goal, *jump);
    MachineTrial trial = trial_at(entrance.from);
    const std::int64_t left = trial.visit_to(entrance.from);
    if (entrance.way != nullptr && !ask_for(trial, entrance.from, *entrance.way)) return;
    for (std::int64_t count = patience(entrance.from, entrance.way, frames_.back()); count > 0; --count) {
        trial.advance(frames_.back());
        for (const Visit& visit : trial.frame().visits) {
            if (has_reached(visit.place)) continue;
            arrivals_[visit.place] = {trial, entrance, depth};
            arrivals_[visit.place]->trial.share_moves();
            std::ignore = arrivals_[visit.place]->trial.take_flaws(false);
            waiting_.push_back(visit.place);
        }
        if (goal == none || has_reached(goal) || (left != 0 && !trial.is_in(left))) break;
    }
    // What goes wrong on the way is found again where it starts, but for a switch that is on from the first frame.
    if (goal == none) collect(trial);
}

std::vector<Entrance> Explorer::entrances(std::size_t place) const {
    if (!has_reached(place)) return {};
    std::vector<Entrance> all{arrivals_[place]->entrance};
    std::set<std::pair<double, double>> seen;
    if (all[0].way != nullptr) seen.emplace(all[0].way->offset, all[0].way->fade);
    for (const Entrance& each : ways_in_[place]) {
        if (seen.emplace(each.way->offset, each.way->fade).second) all.push_back(each);
    }
    return all;
}

std::optional<Entrance> Explorer::jump_into(std::size_t place) {
    const Place& goal = layout().places[place];
    if (!goal.jump || (goal.parent != none && !has_reached(goal.parent))) return {};
    return Entrance{goal.parent, &jumps_.try_emplace(place, Way{.to = place, .request = goal.jump}).first->second};
}

std::optional<Entered> Explorer::enter(std::size_t place, const Entrance& entrance, const MachineMoves& favour,
                                       Time frame) {
    MachineTrial trial = trial_at(entrance.from);
    const std::int64_t earlier = trial.visit_to(place);
    const std::int64_t left = trial.visit_to(entrance.from);
    trial.play(favour);
    if (entrance.way != nullptr && !ask_for(trial, entrance.from, *entrance.way)) return {};
    for (std::int64_t count = patience(entrance.from, entrance.way, frame); count > 0; --count) {
        trial.advance(frame);
        if (const std::int64_t visit = trial.visit_to(place); visit > earlier) {
            const Steering staying = steer(trial.player(), {}, none, place);
            trial.play(staying.moves);
            trial.share_moves();
            return Entered{std::move(trial), visit, staying.avoids_all};
        }
        if (left != 0 && !trial.is_in(left)) count = std::min<std::int64_t>(count, 2);
    }
    return {};
}

bool Explorer::ask_for(MachineTrial& trial, std::size_t from, const Way& way) const {
    const Steering steering = steer(trial.player(), way.requirements, from, way.to);
    trial.play(steering.moves);
    if (way.request) trial.play(*way.request);
    return steering.meets_wanted;
}

std::int64_t Explorer::patience(std::size_t place, const Way* way, Time frame) const {
    double seconds = way == nullptr ? 0 : way->fade;
    if (place != none) {
        const Place& own = layout().places[place];
        // An exit time may have to come round again, and a machine within a machine has several states to get through.
        const double passes = way == nullptr ? 2 : way->due ? std::max(*way->due, 1.0) + 1 : 0;
        seconds += longest_fade_in_[place] + passes * std::max(own.seconds, 0.1) *
                                                 static_cast<double>(std::clamp<std::size_t>(own.inner.size(), 1, 8));
    }
    return static_cast<std::int64_t>(std::clamp(seconds, 0.0, longest_wait) / frame.seconds()) + 5;
}

void Explorer::collect(MachineTrial& trial, const std::string& doubt) {
    const auto is_settled = [&](const Flaw& stray) {
        const auto known = found_.find(stray.key);
        return known != found_.end() && !known->second.flaw.lingers && (known->second.doubt.empty() || !doubt.empty());
    };
    // Letting the machine come to rest is what costs most.
    for (const Flaw& flaw : trial.take_flaws(!std::ranges::all_of(trial.referee().strays(), is_settled)))
        keep(flaw, trial, doubt);
}

void Explorer::keep(const Flaw& flaw, const MachineTrial& trial, std::string doubt) {
    if (doubt.empty() && flaw.key.kind == FlawKind::switch_left_on && is_ended_by_scripts(layout(), flaw.key.place))
        doubt = "unless your scripts wait for its end";
    const auto known = found_.find(flaw.key);
    const auto rank = [](const Flaw& each, const std::string& why) {
        return (why.empty() ? 2 : 0) + (each.lingers ? 0 : 1);
    };
    if (known == found_.end() || rank(flaw, doubt) > rank(known->second.flaw, known->second.doubt))
        found_[flaw.key] = {flaw, trial.moves(), doubt};
}

}  // namespace animstep::machines
