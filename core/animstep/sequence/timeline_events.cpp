#include <animstep/sequence/timeline.hpp>
#include <animstep/sequence/timeline_events.hpp>

namespace animstep {

TimelineEvents::TimelineEvents(const Sequence& sequence) {
    for (const Sequence& scene : scenes_of(sequence)) {
        starts_.push_back(scene_start(sequence, playbacks_.size()));
        playbacks_.emplace_back(played_timing(sequence, playbacks_.size()), signals_of(scene));
    }
}

std::vector<std::string> TimelineEvents::advance_to(Time time) {
    std::vector<std::string> names;
    for (std::size_t i = 0; i < playbacks_.size() && starts_[i] <= time; ++i) {
        Playback& playback = playbacks_[i];
        for (const Fired& fired : playback.advance(time - starts_[i] - playback.position())) {
            names.push_back(playback.signals()[fired.signal].name);
        }
    }
    return names;
}

}  // namespace animstep
