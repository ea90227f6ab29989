// Clips of one blend that have the same event are played together.
#include <algorithm>
#include <animstep/machine_checks/explorer.hpp>

namespace animstep::machines {
namespace {

/// Neighbours in the list come first, and are nearly always neighbours in the blend.
constexpr std::size_t most_pairs_tried = 64;

MachineMoves half_way(MachineMoves first, const MachineMoves& second) {
    for (const MachineMove& move : second) {
        const auto same = std::ranges::find(first, move.name, &MachineMove::name);
        if (same == first.end()) {
            first.push_back(move);
            continue;
        }
        for (std::size_t axis = 0; axis < move.value.size(); ++axis)
            same->value[axis] = (same->value[axis] + move.value[axis]) / 2;
    }
    return first;
}

void play_together(Explorer& explorer, const FlawKey& sought, const MachineMoves& favour) {
    const Time frame = explorer.frames().back();
    std::vector<Entrance> entrances = explorer.entrances(sought.place);
    entrances.resize(std::min<std::size_t>(entrances.size(), 1));
    for (const Entrance& entrance : entrances) {
        std::optional<Entered> entered = explorer.enter(sought.place, entrance, favour, frame);
        if (!entered) return;
        MachineTrial& trial = entered->trial;
        trial.play(favour);  // the way in may have needed other values
        for (std::int64_t count = explorer.patience(sought.place, nullptr, frame);
             count > 0 && trial.is_in(entered->visit) && !explorer.found().contains(sought); --count) {
            trial.advance(frame);
            for (const Flaw& flaw : trial.take_flaws(false)) explorer.keep(flaw, trial, "");
        }
    }
}

}  // namespace

void search_blends(Explorer& explorer, std::span<const std::size_t> places) {
    const Layout& layout = explorer.layout();
    for (const std::size_t place : places) {
        std::map<std::string, std::vector<std::size_t>> sharing;
        for (const std::size_t use : layout.places[place].uses) {
            for (const ClipEvent& event : layout.uses[use].clip->events) {
                std::vector<std::size_t>& uses = sharing[event.name];
                if (!event.is_sound && (uses.empty() || uses.back() != use)) uses.push_back(use);
            }
        }
        for (const auto& [name, uses] : sharing) {
            const FlawKey sought{FlawKind::doubled, place, name};
            std::size_t tried = 0;
            for (std::size_t apart = 1; apart < uses.size() && tried < most_pairs_tried; ++apart) {
                for (std::size_t i = 0; i + apart < uses.size() && !explorer.found().contains(sought); ++i, ++tried)
                    play_together(explorer, sought,
                                  half_way(layout.uses[uses[i]].favour, layout.uses[uses[i + apart]].favour));
            }
        }
    }
}

}  // namespace animstep::machines
