// The events of a whole sequence as it is played forwards, for strips and CSV.
#pragma once

#include <animstep/sequence/playback.hpp>

namespace animstep {

/// What fires as a whole sequence, fades and scenes included, is played forwards by time. The sequence outlives it.
class TimelineEvents {
public:
    explicit TimelineEvents(const Sequence& sequence);

    /// The names fired since the last call. `time` never falls.
    [[nodiscard]] std::vector<std::string> advance_to(Time time);

private:
    std::vector<Playback> playbacks_;
    std::vector<Time> starts_;
};

}  // namespace animstep
