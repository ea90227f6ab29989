// An event never fires if it lies outside all that is played of its clip, on every way in and out of its place.
#include <fmt/format.h>

#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/machine_checks/explorer.hpp>

namespace animstep::machines {
namespace {

/// What has been played of one use of a clip.
struct Coverage {
    std::set<std::size_t> fired;
    double earliest = std::numeric_limits<double>::infinity();
    double latest = -1;
    bool is_left = false;
    bool is_forced = true;  // by a way that no parameter can close
    std::optional<MachineTrial> first;

    [[nodiscard]] bool has_played() const { return latest >= 0; }
};

class DeadEventSearch {
public:
    explicit DeadEventSearch(Explorer& explorer) : explorer_(&explorer), layout_(&explorer.layout()) {}

    void search(std::span<const std::size_t> places) {
        std::vector<std::pair<std::size_t, Coverage>> suspects;
        for (const std::size_t place : places) {
            for (const std::size_t use : layout_->places[place].uses) {
                Coverage coverage;
                cover(use, explorer_->frames()[0], coverage);
                for (const std::size_t event : coverage.fired) {
                    fired_.emplace(&clip_of(use), event);
                    fired_names_.insert(clip_of(use).events[event].name);
                }
                if (!is_whole(use, coverage) && coverage.first) suspects.emplace_back(use, std::move(coverage));
            }
        }
        for (const auto& [use, coverage] : suspects) judge(use, coverage);
    }

private:
    [[nodiscard]] const MachineClip& clip_of(std::size_t use) const { return *layout_->uses[use].clip; }
    [[nodiscard]] bool is_whole(std::size_t use, const Coverage& coverage) const {
        return coverage.fired.size() == clip_of(use).events.size();
    }

    /// Returns how many frames the place lasted.
    std::int64_t watch(std::size_t use, MachineTrial& trial, std::int64_t visit, Time frame, Coverage& coverage) const {
        const std::int64_t most = explorer_->patience(layout_->uses[use].place, nullptr, frame);
        for (std::int64_t count = 0;; ++count) {
            for (const PlayingClip& playing : trial.frame().playing) {
                if (playing.use != use || playing.visit != visit) continue;
                coverage.earliest = std::min(coverage.earliest, playing.time);
                coverage.latest = std::max(coverage.latest, playing.time);
            }
            for (const Firing& firing : trial.frame().fired) {
                if (firing.use == use) coverage.fired.insert(firing.event);
            }
            coverage.is_left = coverage.is_left || !trial.is_in(visit);
            if (count == most || !trial.is_in(visit) || is_whole(use, coverage)) return count;
            trial.advance(frame);
        }
    }

    /// Staying for as long as can be, and then by each way out of its own: at once, and at the last moment.
    void cover_from(std::size_t use, const Entrance& entrance, Time frame, Coverage& coverage) {
        const std::size_t place = layout_->uses[use].place;
        const std::optional<Entered> entered = explorer_->enter(place, entrance, layout_->uses[use].favour, frame);
        if (!entered) return;
        MachineTrial alone = entered->trial;
        const std::int64_t lasted = watch(use, alone, entered->visit, frame, coverage);
        coverage.is_forced = coverage.is_forced && (entered->can_stay || share_one_moment(place));
        if (!coverage.first) coverage.first = std::move(alone);
        for (const Way& way : layout_->places[place].ways) {
            if (is_whole(use, coverage) || (!way.request && way.requirements.empty())) continue;
            const auto last_moment =
                static_cast<std::int64_t>(static_cast<double>(lasted) - shortest_fade(place) / frame.seconds()) - 2;
            for (const std::int64_t wait :
                 std::set<std::int64_t>{0, way.due ? 0 : std::max<std::int64_t>(last_moment, 0)}) {
                MachineTrial trial = entered->trial;
                for (std::int64_t count = 0; count < wait; ++count) trial.advance(frame);
                if (explorer_->ask_for(trial, place, way)) watch(use, trial, entered->visit, frame, coverage);
            }
        }
    }

    /// A script may jump in, but that doesn't make up for an offset that every transition has.
    void cover(std::size_t use, Time frame, Coverage& coverage) {
        const std::size_t place = layout_->uses[use].place;
        for (const Entrance& entrance :
             is_whole(use, coverage) ? std::vector<Entrance>() : explorer_->entrances(place)) {
            if (!is_whole(use, coverage)) cover_from(use, entrance, frame, coverage);
        }
        const std::optional<Entrance> jump = is_whole(use, coverage) ? std::nullopt : explorer_->jump_into(place);
        if (!jump) return;
        Coverage jumped;
        cover_from(use, *jump, frame, jumped);
        const bool has_offset = coverage.has_played() && coverage.earliest > jumped.earliest + frame.seconds();
        for (const std::size_t event : jumped.fired) {
            if (!has_offset || clip_of(use).events[event].time >= coverage.earliest) coverage.fired.insert(event);
        }
    }

    /// Of the ways that need nothing.
    [[nodiscard]] double shortest_fade(std::size_t place) const {
        std::optional<double> shortest;
        for (const Way& way : layout_->places[place].ways) {
            if (!way.request && way.requirements.empty()) shortest = std::min(way.fade, shortest.value_or(way.fade));
        }
        return std::clamp(shortest.value_or(0), 0.0, 1e6);
    }

    /// Otherwise a script could dodge them one by one.
    [[nodiscard]] bool share_one_moment(std::size_t place) const {
        const std::vector<Way>& ways = layout_->places[place].ways;
        return !ways.empty() && std::ranges::all_of(ways, [&](const Way& way) { return way.due == ways[0].due; });
    }

    [[nodiscard]] std::string doubt_about(std::size_t use, std::size_t event, const Coverage& usual,
                                          const Coverage& others) const {
        const Place& place = layout_->places[layout_->uses[use].place];
        if (others.fired.contains(event)) return "though at some frame rates it does fire";
        if (fired_.contains({&clip_of(use), event})) return "though the clip fires it in another state";
        if (!place.has_own_pace) return "unless a script changes its speed or time";
        return usual.is_forced && (usual.has_played() || place.ways.size() == 1)
                   ? ""
                   : "unless a script finds a way to stay";
    }

    void judge(std::size_t use, const Coverage& usual) {
        const std::size_t place = layout_->uses[use].place;
        // One part of a blend may have had no weight on the way in.
        if (!usual.has_played() && !(usual.is_left && layout_->places[place].uses.size() == 1)) return;
        Coverage others{usual.fired};
        for (const Time frame : explorer_->frames().subspan(1)) cover(use, frame, others);
        const MachineClip& clip = clip_of(use);
        const double slack = 1.5 * explorer_->frames()[0].seconds();
        for (std::size_t event = 0; event < clip.events.size(); ++event) {
            const ClipEvent& due = clip.events[event];
            if (usual.fired.contains(event)) continue;
            const bool is_late = due.time > usual.latest && (usual.is_left || usual.latest < clip.length - slack);
            const bool is_early = due.time < usual.earliest && usual.earliest > slack;
            // A clip that stands still is a pose, and one that a filter silences is often a copy of one that is heard.
            if (usual.has_played() && ((usual.earliest == usual.latest && !usual.is_left) ||
                                       (!is_late && !is_early && fired_names_.contains(due.name))))
                continue;
            const std::string why =
                !usual.has_played() ? "is always left before it plays"
                : is_late  ? fmt::format("{} {:.2f} s", usual.is_left ? "is always left by" : "stops at", usual.latest)
                : is_early ? fmt::format("never plays before {:.2f} s", usual.earliest)
                           : "plays past it in silence; a filter may leave out its track";
            explorer_->keep(
                {.key = {FlawKind::never_fires, place, due.name}, .use = use, .time = due.time, .other = why},
                *usual.first, doubt_about(use, event, usual, others));
        }
    }

    Explorer* explorer_;
    const Layout* layout_;
    std::set<std::pair<const MachineClip*, std::size_t>> fired_;
    std::set<std::string_view> fired_names_;
};

}  // namespace

void search_dead_events(Explorer& explorer, std::span<const std::size_t> places) {
    DeadEventSearch(explorer).search(places);
}

}  // namespace animstep::machines
