#include <algorithm>
#include <animstep/machine_checks/referee.hpp>
#include <utility>

namespace animstep::machines {
namespace {

/// What the next clip puts right sooner than this is not worth a word.
constexpr double least_lingering = 0.1;

const ClipSwitch& keyed_switch(const MachineClip& clip, std::size_t index) {
    return *std::ranges::find(clip.switches, index, &ClipSwitch::index);
}

}  // namespace

Referee::Referee(const Layout& layout, const Duties& duties)
    : layout_(&layout),
      duties_(&duties),
      last_keyed_by_(layout.clips.switches.size(), none),
      is_pulsing_(last_keyed_by_.size()) {}

Flaw Referee::flaw_of(FlawKind kind, std::size_t use, std::size_t event) const {
    const ClipEvent& due = clip_of(use).events[event];
    return {.key = {kind, layout_->uses[use].place, due.name}, .use = use, .time = due.time, .then_in = latest_place_};
}

void Referee::follow_visits(const MachineFrame& frame) {
    for (const Visit& visit : frame.visits) {
        if (std::ranges::count(stays_, visit.number, [](const Stay& stay) { return stay.visit.number; }) > 0) continue;
        stays_.push_back({visit});
        latest_place_ = visit.place;
    }
    std::erase_if(stays_, [&](Stay& stay) {
        for (const PlayingClip& playing : frame.playing) {
            if (playing.visit == stay.visit.number && std::ranges::count(stay.played, playing.use) == 0)
                stay.played.push_back(playing.use);
        }
        const bool has_ended =
            stay.visit.is_skipped || std::ranges::count(frame.visits, stay.visit.number, &Visit::number) == 0;
        if (has_ended) end_stay(stay);
        return has_ended;
    });
}

/// In a blend, another clip's event of the same name will do.
void Referee::end_stay(const Stay& stay) {
    for (const std::size_t use : stay.visit.is_skipped ? layout_->places[stay.visit.place].uses : stay.played) {
        const auto duties = duties_->find(&clip_of(use));
        if (duties == duties_->end()) continue;
        for (const std::size_t event : duties->second.always) {
            const auto is_it = [&](const Firing& each) {
                return each.use == use ? each.event == event
                                       : clip_of(each.use).events[each.event].name == clip_of(use).events[event].name;
            };
            if (std::ranges::none_of(stay.fired, is_it)) flaws_.push_back(flaw_of(FlawKind::cut_off, use, event));
        }
    }
}

void Referee::hear(const Firing& firing, const MachineFrame& frame) {
    const ClipEvent& event = clip_of(firing.use).events[firing.event];
    std::erase_if(open_pairs_, [&](const OpenPair& pair) { return *pair.closer == event.name; });
    if (const auto duties = duties_->find(&clip_of(firing.use)); duties != duties_->end()) {
        if (const auto closer = duties->second.closers.find(firing.event); closer != duties->second.closers.end()) {
            for (const Stray& stray : strays_) {
                if (stray.flaw.key.subject == event.name) flaws_.push_back(stray.flaw);
            }
            std::erase_if(open_pairs_, [&](const OpenPair& pair) { return *pair.closer == closer->second; });
            open_pairs_.push_back({firing, &closer->second});
            ++openings_;
        }
    }
    const auto stay = std::ranges::find(stays_, firing.visit, [](const Stay& each) { return each.visit.number; });
    if (stay == stays_.end()) return;
    for (const Firing& earlier : stay->fired) {
        if (earlier.use == firing.use && earlier.event == firing.event) return;
    }
    for (const Firing& earlier : stay->fired) {
        const ClipEvent& other = clip_of(earlier.use).events[earlier.event];
        // Sounds are mixed by weight, and so are meant to play together.
        if (earlier.use == firing.use || other.name != event.name || other.path != event.path || event.is_sound ||
            std::ranges::count(frame.playing, earlier.use, &PlayingClip::use) == 0)
            continue;
        flaws_.emplace_back(flaw_of(FlawKind::doubled, firing.use, firing.event)).other = clip_of(earlier.use).name;
        break;
    }
    stay->fired.push_back(firing);
}

void Referee::find_stray_switches(const MachineFrame& frame, std::span<const SwitchValue> switches,
                                  std::vector<Flaw>& found) {
    std::vector<double> heaviest(switches.size(), -1);
    for (const PlayingClip& playing : frame.playing) {
        for (const ClipSwitch& keyed : clip_of(playing.use).switches) {
            if (playing.weight < heaviest[keyed.index]) continue;
            heaviest[keyed.index] = playing.weight;
            last_keyed_by_[keyed.index] = playing.use;
            const bool pulses = keyed.pulse == keyed.value_at(playing.time);
            if (pulses && !is_pulsing_[keyed.index]) ++openings_;
            is_pulsing_[keyed.index] = pulses;
        }
    }
    for (std::size_t index = 0; index < switches.size(); ++index) {
        if (heaviest[index] >= 0 || switches[index] == SwitchValue::at_rest) continue;
        const MachineSwitch& shared = layout_->clips.switches[index];
        const bool value = switches[index] == SwitchValue::on;
        const bool is_unasked = last_keyed_by_[index] == none;
        const std::size_t use = is_unasked ? layout_->pulsed_by[index][value ? 1 : 0] : last_keyed_by_[index];
        if (use == none || (is_unasked && shared.in_scene != !value)) continue;
        const ClipSwitch& keyed = keyed_switch(clip_of(use), index);
        if (keyed.pulse != value) continue;
        // The clip may have closed it, and the engine have opened it since.
        found.push_back(
            {.key = {is_unasked || (!is_pulsing_[index] && layout_->zeroes_switches && !shared.in_reset && !value)
                         ? FlawKind::on_unasked
                         : FlawKind::switch_left_on,
                     layout_->uses[use].place, shared.name},
             .use = use,
             .time = std::ranges::find(keyed.keys, value, &SwitchKey::value)->time,
             .other = value ? "true" : "false",
             .then_in = latest_place_});
    }
}

void Referee::see(const MachineFrame& frame, std::span<const SwitchValue> switches, double seconds) {
    follow_visits(frame);
    for (const Firing& firing : frame.fired) hear(firing, frame);
    std::vector<Flaw> found;
    find_stray_switches(frame, switches, found);
    for (const auto& [opener, closer] : open_pairs_) {
        if (std::ranges::count(frame.visits, opener.visit, &Visit::number) == 0)
            found.emplace_back(flaw_of(FlawKind::pair_left_open, opener.use, opener.event)).other = *closer;
    }
    std::erase_if(strays_, [&](Stray& stray) {
        if (std::erase_if(found, [&](const Flaw& each) { return each.key == stray.flaw.key; }) > 0) {
            stray.seconds += seconds;
            return false;
        }
        // Playing the same clip again is no cure.
        const bool is_replayed = std::ranges::count(frame.playing, stray.flaw.use, &PlayingClip::use) > 0 &&
                                 std::ranges::count(frame.visits, latest_place_, &Visit::place) > 0 &&
                                 latest_place_ == stray.flaw.key.place;
        stray.flaw.lingers = !is_replayed;
        if (stray.seconds >= least_lingering - same_time) flaws_.push_back(std::move(stray.flaw));
        return true;
    });
    for (Flaw& flaw : found) strays_.push_back({std::move(flaw)});
}

std::vector<Flaw> Referee::take_flaws() { return std::exchange(flaws_, {}); }

bool Referee::has_strays_of(std::size_t place) const {
    return std::ranges::any_of(strays_, [&](const Stray& stray) { return stray.flaw.key.place == place; });
}

std::vector<Flaw> Referee::strays() const {
    std::vector<Flaw> flaws(strays_.size());
    std::ranges::transform(strays_, flaws.begin(), &Stray::flaw);
    return flaws;
}

}  // namespace animstep::machines
