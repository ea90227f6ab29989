#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/sequence/signal.hpp>
#include <animstep/sequence/well_formed.hpp>
#include <map>

namespace animstep {
namespace {

constexpr std::array<Named<Crossing>, 4> crossings{{{"to-inclusive", Crossing::to_inclusive},
                                                    {"from-inclusive", Crossing::from_inclusive},
                                                    {"open", Crossing::open},
                                                    {"closed", Crossing::closed}}};

constexpr std::array<Named<Reverse>, 2> reverses{{{"silent", Reverse::silent}, {"fire", Reverse::fire}}};

}  // namespace

std::vector<Signal> signals_of(const Sequence& sequence) {
    require_well_formed(sequence);
    const Time duration = sequence.timing.duration;
    std::vector<Signal> signals;
    for (std::size_t index = 0; index < sequence.tracks.size(); ++index) {
        const Track& track = sequence.tracks[index];
        if (!is_signal(track.kind) || !track.plays()) continue;
        for (std::size_t key = 0; key < track.size(); ++key) {
            const auto& [name, until] = track.cues[key];
            const Time time = track.times[key];
            if (time < Time{} || time > duration || until.value_or(time) < time) continue;
            signals.push_back(
                {until ? name + ".begin" : name, time, index, key, until ? SignalRole::begin : SignalRole::point});
            if (until) signals.push_back({name + ".end", std::min(*until, duration), index, key, SignalRole::end});
        }
    }
    std::ranges::stable_sort(signals, {}, &Signal::time);
    std::map<std::pair<std::size_t, std::size_t>, std::size_t> begins;
    for (std::size_t i = 0; i < signals.size(); ++i) {
        Signal& signal = signals[i];
        signal.partner = i;
        if (signal.role == SignalRole::begin) begins[{signal.track, signal.key}] = i;
        if (signal.role == SignalRole::end)
            std::swap(signal.partner, signals[begins[{signal.track, signal.key}]].partner);
    }
    return signals;
}

Crossing parse_crossing(std::string_view name) { return choose("crossing rule", name, crossings); }
Reverse parse_reverse(std::string_view name) { return choose("reverse mode", name, reverses); }
std::string_view to_string(Crossing rule) { return name_of(rule, crossings); }

}  // namespace animstep
