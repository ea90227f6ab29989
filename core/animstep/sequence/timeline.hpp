// From time spent playing to a clip's own time, through laps, fades and chains of scenes.
#pragma once

#include <animstep/sequence/sequence.hpp>

namespace animstep {

/// The duration, or twice that for ping-pong.
[[nodiscard]] Time lap_length(const Timing& timing);

/// When playback ends; never, for an endless loop.
[[nodiscard]] std::optional<Time> end_of(const Timing& timing);

/// The clip's time after playing for `played`. A loop is at 0 on its seam, unless it has ended there.
[[nodiscard]] Time clip_time(const Timing& timing, Time played);

/// A scene's timing as it is played: a loop that is followed by a fade or by another scene has one lap unless told.
[[nodiscard]] Timing played_timing(const Sequence& whole, std::size_t scene);

/// When a scene's fade-in has ended and its own time begins.
[[nodiscard]] Time scene_start(const Sequence& sequence, std::size_t scene);

/// Fades, laps and scenes included. An endless loop counts for one lap.
[[nodiscard]] Time total_length(const Sequence& sequence);

/// The opacity of the black over a scene, from 0 to 255.
[[nodiscard]] int fade_in_opacity(Time elapsed, Time length);
[[nodiscard]] int fade_out_opacity(Time elapsed, Time length);

/// The opacity of one black layer over another.
[[nodiscard]] constexpr int stacked_opacity(int a, int b) { return 255 - (255 - a) * (255 - b) / 255; }

struct Moment {
    std::size_t scene = 0;  ///< an index into scenes_of
    Time played;            ///< in that scene, laps included
    Time time;              ///< that scene's own
    int fade = 0;
};

/// What shows at `time`. At exactly its duration even a loop shows its last pose.
[[nodiscard]] Moment moment_at(const Sequence& sequence, Time time);

}  // namespace animstep
