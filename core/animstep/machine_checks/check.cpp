#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/events/rates.hpp>
#include <animstep/machine_checks/check.hpp>
#include <animstep/machine_checks/report.hpp>
#include <animstep/machine_checks/witness.hpp>
#include <numeric>
#include <utility>

namespace animstep::machines {
namespace {

// A search may play so many frames, and so many more for each place, clip and way.
constexpr std::int64_t least_frames = 2'000'000;
constexpr std::int64_t frames_for_each_part = 10'000;

bool has_stakes(const MachineClip& clip) {
    return !clip.events.empty() ||
           std::ranges::any_of(clip.switches, [](const ClipSwitch& each) { return each.pulse.has_value(); });
}

/// The usual frame, the quickest, and then those between that and the longest.
std::vector<Time> frames_to_try(const std::optional<Rate>& min_fps) {
    std::vector<Time> frames;
    for (const Rate rate : common_rates(min_fps)) frames.push_back(frame_time(rate, 1));
    std::sort(frames.begin() + 1, frames.end());
    const Time usual = frames[0];
    const Time quickest = frames[std::min<std::size_t>(frames.size() - 1, 1)];
    std::erase_if(frames, [&](Time each) { return each < usual && each != quickest; });
    if (frames.back() < usual) frames.push_back(usual);
    return frames;
}

enum class Scope : std::uint8_t { everything, dead_events };

class MachineCheck {
public:
    MachineCheck(const Machine& machine, const MachineOptions& options)
        : machine_(&machine),
          readings_(readings_of(machine)),
          layout_(&readings_[0]->layout()),
          frames_(frames_to_try(options.min_fps)) {
        std::vector<MachineRule> rules = machine.rules;
        rules.insert(rules.end(), options.rules.begin(), options.rules.end());
        for (const MachineRule& rule : machine.rules) {
            if (!is_about(rule, machine))
                verdict_.evidence.skip(
                    fmt::format("the rule on line {}, since it is about no clip of the machine; mend or delete it",
                                rule.where.line),
                    checks::not_judged);
        }
        duties_ = duties_of(*layout_, rules, verdict_.findings);
        for (const Place& place : layout_->places)
            frames_left_ += frames_for_each_part * static_cast<std::int64_t>(1 + place.uses.size() + place.ways.size());
    }

    void search_all() {
        if (is_worth_playing()) report(find_all(Scope::everything));
    }

    FoundFlaws find_all(Scope scope) {
        std::vector<std::size_t> places(layout_->places.size());
        std::iota(places.begin(), places.end(), 0);
        FoundFlaws found = search(0, places, scope);
        // Other readings only matter where there is a flaw to confirm, or a rule to prove.
        std::erase_if(places, [&](std::size_t place) {
            return std::ranges::none_of(layout_->places[place].uses,
                                        [&](std::size_t use) { return duties_.contains(layout_->uses[use].clip); });
        });
        for (const auto& [key, each] : found) {
            if (key.kind != FlawKind::doubled && each.doubt.empty()) places.push_back(key.place);
        }
        std::ranges::sort(places);
        places.erase(std::unique(places.begin(), places.end()), places.end());
        for (std::size_t reading = 1; reading < readings_.size() && !places.empty(); ++reading)
            weigh_against(search(reading, places, scope), found);
        for (auto& [key, each] : found) shrink(each);
        return found;
    }

    void judge(std::span<const MachineMoves> plays) {
        const bool is_worth_searching = is_worth_playing();
        FoundFlaws found;
        std::set<std::size_t> visited;
        for (const MachineMoves& moves : plays) {
            FoundFlaws own = flaws_in(0, moves, duties_, &visited);
            for (std::size_t reading = 1; reading < readings_.size(); ++reading)
                weigh_against(flaws_in(reading, moves, duties_), own);
            if (machine_->engine != MachineEngine::godot3) found.merge(own);
        }
        // No one play shows that an event never fires, so that comes from the search.
        for (auto& [key, each] : is_worth_searching ? find_all(Scope::dead_events) : FoundFlaws()) {
            if (key.kind == FlawKind::never_fires && visited.contains(key.place)) found.emplace(key, std::move(each));
        }
        report(found);
    }

    MachineVerdict finish() {
        std::ranges::move(find_instant_cycles(*machine_, *layout_), std::back_inserter(verdict_.findings));
        verdict_.moves.resize(verdict_.findings.size());
        return std::move(verdict_);
    }

private:
    /// Also counts what there is, and notes what can't be played.
    bool is_worth_playing() {
        Evidence& evidence = verdict_.evidence;
        evidence.count("machines", 1);
        // It is known by its subject, so that a clip that is renamed makes no new gap.
        if (const std::set<std::string>& unread = layout_->unread_clips; !unread.empty())
            evidence.gaps.push_back(
                {.check = checks::not_checked,
                 .subject = "a machine's unread clips",
                 .message = fmt::format("the events of {} in the machine that can't be read, such as {}",
                                        counted(unread.size(), "clip"), quote(*unread.begin())),
                 .size = static_cast<double>(unread.size())});
        if (std::ranges::none_of(layout_->uses, [](const ClipUse& use) { return has_stakes(*use.clip); })) return false;
        if (machine_->engine == MachineEngine::godot3) {
            evidence.skip("events through the AnimationTree, since Godot 3 plays it by other rules than Godot 4",
                          duties_.empty() ? checks::not_checked : checks::not_judged);
            return false;
        }
        for (const std::string& gap : layout_->gaps)
            evidence.skip(gap + ", so what is found in the machine is only a warning",
                          duties_.empty() ? checks::not_checked : checks::cut_short);
        std::size_t events = 0;
        for (const ClipUse& use : layout_->uses) events += use.clip->events.size();
        evidence.count("states", layout_->places.size());
        evidence.count("played events", events);
        evidence.count("switches", layout_->clips.switches.size());
        return true;
    }

    FoundFlaws search(std::size_t reading, std::span<const std::size_t> places, Scope scope) {
        Explorer explorer(*readings_[reading], duties_, frames_, frames_left_);
        try {
            explorer.reach_all();
            if (scope == Scope::everything) search_cuts(explorer, places);
            if (scope == Scope::everything && reading == 0) search_blends(explorer, places);
            search_dead_events(explorer, places);
            for (const std::size_t place : reading == 0 ? places : std::span<const std::size_t>()) {
                const Place& own = layout_->places[place];
                if (!explorer.has_reached(place) && std::ranges::any_of(own.uses, [&](std::size_t use) {
                        return has_stakes(*layout_->uses[use].clip);
                    }))
                    verdict_.evidence.skip(fmt::format("the state {}, since no way into it was found", quote(own.name)),
                                           duties_.empty() ? checks::not_checked : checks::cut_short);
            }
        } catch (const OutOfFrames&) {
            verdict_.evidence.skip(
                "some ways through the machine, since the search was cut short; it has a very long or very slow state, "
                "or very many ways out of each",
                checks::cut_short);
        }
        return explorer.found();
    }

    /// A flaw is certain only if every reading has it. A broken rule is worth a word if any does.
    void weigh_against(FoundFlaws other, FoundFlaws& found) const {
        const std::string doubt = is_tree(*machine_)
                                      ? "in some builds of Godot"
                                      : "if Unity plays as is likely, which its documentation leaves open";
        for (auto& [key, each] : found) {
            const auto same = other.find(key);
            const bool holds = same != other.end() && same->second.doubt.empty() && !same->second.flaw.lingers;
            if (!holds && each.doubt.empty() && !each.flaw.lingers && key.kind != FlawKind::doubled) each.doubt = doubt;
        }
        for (auto& [key, each] : other) {
            each.doubt = is_tree(*machine_) ? doubt : "under one reading of Unity's documentation";
            if (key.kind == FlawKind::cut_off || key.kind == FlawKind::pair_left_open)
                found.emplace(key, std::move(each));
        }
    }

    FoundFlaws flaws_in(std::size_t reading, const MachineMoves& moves, const Duties& duties,
                        std::set<std::size_t>* visited = nullptr) const {
        std::int64_t endless = std::numeric_limits<std::int64_t>::max();
        MachineTrial trial(*readings_[reading], duties, endless);
        FoundFlaws found;
        const auto keep = [&](bool looks_ahead) {
            for (const Flaw& flaw : trial.take_flaws(looks_ahead)) {
                const auto known = found.find(flaw.key);
                if (known == found.end() || known->second.flaw.lingers) found[flaw.key] = {flaw, trial.moves()};
            }
        };
        for (MachineMove move : moves) {
            for (std::int64_t frames = std::exchange(move.frames, 1); frames > 0; --frames) {
                located(move.where, [&] { trial.play(move); });
                keep(false);
                for (const Visit& visit : visited == nullptr ? std::span<const Visit>() : trial.frame().visits)
                    visited->insert(visit.place);
            }
        }
        keep(true);
        return found;
    }

    /// The fewest moves show it under all the readings that these do.
    void shrink(FoundFlaw& found) {
        FlawKey key = found.flaw.key;
        const bool is_dead = key.kind == FlawKind::never_fires;
        Duties watched;
        if (is_dead) {
            const MachineClip* clip = layout_->uses[found.flaw.use].clip;
            const auto is_it = [&](const ClipEvent& each) {
                return each.name == key.subject && each.time == found.flaw.time;
            };
            watched = {{clip,
                        {.always = {static_cast<std::size_t>(std::ranges::find_if(clip->events, is_it) -
                                                             clip->events.begin())}}}};
            key.kind = FlawKind::cut_off;
        }
        const auto flaw_under = [&](std::size_t reading, const MachineMoves& moves) -> std::optional<Flaw> {
            const FoundFlaws shown = flaws_in(reading, moves, is_dead ? watched : duties_);
            const auto same = shown.find(key);
            if (same == shown.end() || same->second.flaw.lingers != found.flaw.lingers) return {};
            return same->second.flaw;
        };
        std::vector<std::size_t> showing;
        for (std::size_t reading = 0; reading < readings_.size(); ++reading) {
            const bool is_needed =
                showing.empty() || (!is_dead && found.doubt.empty() && key.kind != FlawKind::doubled);
            if (is_needed && flaw_under(reading, found.moves)) showing.push_back(reading);
        }
        if (showing.empty()) return;
        const std::size_t then_in = flaw_under(showing[0], found.moves)->then_in;
        found.moves = fewest_moves(std::move(found.moves), frames_.back(), [&](const MachineMoves& moves) {
            return std::ranges::all_of(showing, [&](std::size_t reading) {
                const std::optional<Flaw> flaw = flaw_under(reading, moves);
                return flaw && (reading != showing[0] || flaw->then_in == then_in);
            });
        });
        if (!is_dead) found.flaw = *flaw_under(showing[0], found.moves);
    }

    /// One cause is told once: a switch that is on from the start is also on after every clip.
    void report(FoundFlaws found) {
        std::set<std::string> unasked;
        std::erase_if(found, [&](const auto& each) {
            const FlawKey& key = each.first;
            if (key.kind == FlawKind::on_unasked) return !unasked.insert(key.subject).second;
            return key.kind == FlawKind::switch_left_on && unasked.contains(key.subject);
        });
        verdict_.moves.resize(verdict_.findings.size());
        for (auto& [key, each] : found) {
            if (each.doubt.empty() && !layout_->gaps.empty()) each.doubt = "if what is not checked plays as guessed";
            verdict_.findings.push_back(finding_of(each, *machine_, *layout_));
            verdict_.moves.push_back(each.moves);
        }
    }

    const Machine* machine_;
    Readings readings_;
    const Layout* layout_;
    std::vector<Time> frames_;
    Duties duties_;
    std::int64_t frames_left_ = least_frames;
    MachineVerdict verdict_;
};

}  // namespace

MachineVerdict check_machine(const Machine& machine, const MachineOptions& options) {
    return located({machine.file}, [&] {
        MachineCheck check(machine, options);
        check.search_all();
        return check.finish();
    });
}

MachineVerdict check_machine_moves(const Machine& machine, const MachineOptions& options,
                                   std::span<const MachineMoves> plays) {
    return located({machine.file}, [&] {
        MachineCheck check(machine, options);
        check.judge(plays);
        return check.finish();
    });
}

}  // namespace animstep::machines
