// A place is left in the window in which it has something open, and as early as can be.
#include <algorithm>
#include <animstep/machine_checks/explorer.hpp>
#include <tuple>

namespace animstep::machines {
namespace {

/// Of the shared ways that are alike in what they lead to, so many of the quickest are tried.
constexpr int alike_ways_tried = 3;

/// In frames from when a place is entered, if it is left alone.
struct Moments {
    std::int64_t faded_in = 0;
    std::vector<std::int64_t> openings;
};

class CutSearch {
public:
    explicit CutSearch(Explorer& explorer) : explorer_(&explorer), layout_(&explorer.layout()) {
        for (const auto& [clip, duties] : explorer.duties()) {
            for (const auto& [event, closer] : duties.closers) closers_.insert(closer);
        }
        for (const std::vector<Way>& ways : layout_->shared_ways) {
            for (const Way& way : ways) {
                if (!way.can_restart) ways_back_.emplace(way.to, &way);
            }
        }
    }

    void search(std::size_t place) {
        for (const std::size_t use : layout_->places[place].uses) {
            const MachineClip& clip = *layout_->uses[use].clip;
            const bool has_rules = explorer_->duties().contains(&clip);
            if (!has_rules &&
                std::ranges::none_of(clip.switches, [](const ClipSwitch& each) { return each.pulse.has_value(); }))
                continue;
            std::vector<Entrance> entrances = explorer_->entrances(place);
            if (!has_rules && !entrances.empty()) entrances.resize(1);
            for (const Entrance& entrance : entrances) {
                for (const Time frame : explorer_->frames()) {
                    // A switch is open for far longer than the quickest frames last.
                    if (!has_rules && frame != explorer_->frames().front() && frame != explorer_->frames().back())
                        continue;
                    if (const auto entered = explorer_->enter(place, entrance, layout_->uses[use].favour, frame))
                        leave_every_way(place, *entered, frame);
                }
            }
        }
    }

private:
    /// What decides whether a place closes what another left open.
    [[nodiscard]] auto likeness_of(const Way& way) const {
        std::set<std::size_t> switches;
        std::set<std::string_view> closers;
        for (const std::size_t use : way.to == none ? std::span<const std::size_t>() : layout_->places[way.to].uses) {
            for (const ClipSwitch& each : layout_->uses[use].clip->switches) switches.insert(each.index);
            for (const ClipEvent& each : layout_->uses[use].clip->events) {
                if (closers_.contains(each.name)) closers.insert(each.name);
            }
        }
        return std::tuple(way.is_guess, way.due, way.to != none && layout_->places[way.to].resets, switches, closers);
    }

    const std::vector<const Way*>& unlike_ways(std::size_t shared) {
        const auto [entry, is_new] = unlike_.try_emplace(shared);
        if (!is_new) return entry->second;
        std::vector<const Way*>& ways = entry->second;
        for (const Way& way : layout_->shared_ways[shared]) ways.push_back(&way);
        std::ranges::stable_sort(ways, {}, &Way::fade);
        std::map<decltype(likeness_of({})), int> counts;
        std::erase_if(ways, [&](const Way* way) { return ++counts[likeness_of(*way)] > alike_ways_tried; });
        return ways;
    }

    /// Not if all that is at stake has been found, or is seen to by the place that the way leads to.
    [[nodiscard]] bool may_show_more(std::size_t place, const Way& way) const {
        const auto is_open = [&](FlawKind kind, const std::string& subject) {
            const auto known = explorer_->found().find({kind, place, subject});
            const bool is_doubtful =
                way.is_guess || (kind == FlawKind::switch_left_on && is_ended_by_scripts(*layout_, place));
            return known == explorer_->found().end() || known->second.flaw.lingers ||
                   (!known->second.doubt.empty() && !is_doubtful);
        };
        const auto is_seen_to = [&](std::size_t index) {
            if (way.to == none) return false;
            const Place& next = layout_->places[way.to];
            const auto keys_it = [&](std::size_t use) {
                return std::ranges::count(layout_->uses[use].clip->switches, index, &ClipSwitch::index) > 0;
            };
            const bool plays =
                std::ranges::none_of(next.ways, &Way::is_instant) && next.parent == layout_->places[place].parent;
            return plays && (next.resets || (!next.uses.empty() && std::ranges::all_of(next.uses, keys_it)));
        };
        for (const std::size_t use : layout_->places[place].uses) {
            const MachineClip& clip = *layout_->uses[use].clip;
            for (const ClipSwitch& keyed : clip.switches) {
                if (keyed.pulse && !is_seen_to(keyed.index) &&
                    is_open(FlawKind::switch_left_on, layout_->clips.switches[keyed.index].name))
                    return true;
            }
            const auto duties = explorer_->duties().find(&clip);
            if (duties == explorer_->duties().end()) continue;
            for (const std::size_t event : duties->second.always) {
                if (is_open(FlawKind::cut_off, clip.events[event].name)) return true;
            }
            for (const auto& [event, closer] : duties->second.closers) {
                if (is_open(FlawKind::pair_left_open, clip.events[event].name)) return true;
            }
        }
        return false;
    }

    void leave_every_way(std::size_t place, const Entered& entered, Time frame) {
        Moments moments;
        MachineTrial alone = entered.trial;
        const std::int64_t pass = explorer_->patience(place, nullptr, frame);
        for (std::int64_t count = 1; count <= pass && alone.is_in(entered.visit); ++count) {
            const std::size_t before = alone.referee().openings();
            const std::size_t visits = alone.frame().visits.size();
            alone.advance(frame);
            if (moments.faded_in == 0 && alone.frame().visits.size() < visits) moments.faded_in = count - 1;
            if (alone.referee().openings() > before && count <= pass / 2) moments.openings.push_back(count);
        }
        explorer_->collect(alone);
        for (std::size_t left = place; left != none; left = layout_->places[left].parent) {
            const Place& own = layout_->places[left];
            for (const Way& way : own.ways) leave(place, left, way, entered, moments, frame);
            if (own.shared_ways == none) continue;
            for (const Way* way : unlike_ways(own.shared_ways)) leave(place, left, *way, entered, moments, frame);
        }
        if (const auto back = ways_back_.find(place); back != ways_back_.end()) {
            for (const Way& way : layout_->places[place].ways) turn_back(place, way, *back->second, entered, frame);
        }
    }

    /// A shared way that can't restart its place can still cut into that place's fade out.
    void turn_back(std::size_t place, const Way& out, const Way& back, const Entered& entered, Time frame) {
        MachineTrial trial = entered.trial;
        if (!may_show_more(place, {}) || !explorer_->ask_for(trial, place, out)) return;
        for (std::int64_t count = explorer_->patience(place, &out, frame);
             count > 0 && trial.visit_to(out.to) < entered.visit; --count)
            trial.advance(frame);
        if (!trial.is_in(entered.visit) || !explorer_->ask_for(trial, out.to, back)) return;
        for (std::int64_t count = explorer_->patience(place, &out, frame); count > 0 && trial.is_in(entered.visit);
             --count)
            trial.advance(frame);
        explorer_->collect(trial);
    }

    /// The way is asked for at once, as the fade in ends, as something opens, and so that its fade ends just after
    /// that.
    void leave(std::size_t place, std::size_t left, const Way& way, const Entered& entered, const Moments& moments,
               Time frame) {
        // Leaving it alone has shown what a way that needs nothing does.
        if ((!way.request && way.requirements.empty()) || !may_show_more(place, way)) return;
        std::set<std::int64_t> waits{0, way.due ? 0 : moments.faded_in};
        const auto fade = static_cast<std::int64_t>(std::clamp(way.fade / frame.seconds(), 0.0, 1e9));
        for (const std::int64_t opening : way.due ? std::span<const std::int64_t>() : moments.openings)
            waits.insert({opening, std::max<std::int64_t>(opening - fade + 1, 0)});
        MachineTrial waiting = entered.trial;
        std::int64_t waited = 0;
        for (const std::int64_t wait : waits) {
            for (; waited < wait; ++waited) waiting.advance(frame);
            MachineTrial trial = waiting;
            if (!trial.is_in(entered.visit) || !explorer_->ask_for(trial, place, way)) return;
            // A place under a one-shot is not left, and yet can leave something open.
            const bool had_strays = trial.referee().has_strays_of(place);
            for (std::int64_t count = explorer_->patience(left, &way, frame) + explorer_->patience(place, &way, frame);
                 count > 0 && trial.is_in(entered.visit) && (had_strays || !trial.referee().has_strays_of(place));
                 --count)
                trial.advance(frame);
            explorer_->collect(trial, way.is_guess ? "if a script does that" : "");
        }
    }

    Explorer* explorer_;
    const Layout* layout_;
    std::set<std::string_view> closers_;
    std::map<std::size_t, const Way*> ways_back_;
    std::map<std::size_t, std::vector<const Way*>> unlike_;
};

}  // namespace

void search_cuts(Explorer& explorer, std::span<const std::size_t> places) {
    CutSearch search(explorer);
    for (const std::size_t place : places) search.search(place);
}

}  // namespace animstep::machines
