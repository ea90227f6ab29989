// How long frames have to be, and where they have to fall, for a timing rule to break.
#pragma once

#include <animstep/events/script.hpp>

namespace animstep {

/// Two moments that a rule needs frames to tell apart: a range's ends, or an event and the time by which it is late.
struct Window {
    const Rule* rule = nullptr;
    Time opens;  ///< as played; under a clock, on the step that fires it
    Time length;
    Time apart;  ///< for `apart` by a time: how far apart the frames that fire them have to end
};

/// The tightest window of each of the clip's timing rules.
[[nodiscard]] std::vector<Window> rule_windows(const Sequence& clip, const std::optional<ClockSpec>& clock);

/// The longest steady frame at and below which every phase respects the window. None does if it is 0 or less.
[[nodiscard]] Time longest_safe_frame(const Window& window);

/// Steady frames that break a rule if one of them ends between `earliest` and `latest`, as played.
struct Strain {
    Rate rate;
    Time earliest;
    Time latest;
    Time until;  ///< by when it has shown
};

/// One for each window that frames of `slowest`, or shorter ones, can miss. Gaps in time count only with `wall_gaps`.
[[nodiscard]] std::vector<Strain> strains_of(std::span<const Window> windows, Rate slowest, bool wall_gaps);

/// A few steady playbacks that between them meet every strain, and so stand for every phase.
[[nodiscard]] std::vector<Script> phase_scripts(const std::shared_ptr<const Sequence>& clip,
                                                std::vector<Strain> strains, const std::optional<ClockSpec>& clock);

}  // namespace animstep
