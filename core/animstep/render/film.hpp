// Pictures that play: a clip, two versions of it side by side, or what several clocks drew.
#pragma once

#include <animstep/render/strip.hpp>

namespace animstep {

/// Its frames are all of one size.
struct Film {
    std::vector<Image> frames;
    std::vector<int> hundredths;  ///< of a second, that each stays
    std::vector<Time> times;
    Framing framing;
};

/// Unless a count is asked for. A longer clip gets fewer a second.
inline constexpr int most_film_frames = 300;

/// The clip's own frames, or whole parts of them, at 20 to 50 a second. A GIF can't be faster.
[[nodiscard]] std::vector<Time> film_times(Rate rate, Time from, Time to);

/// Fills in the frames and their times from sheets that differ only in their panels. The last frame stays until
/// `end`. A film that isn't `to_loop` rests on it before it starts again.
[[nodiscard]] Film shoot_film(Sheet sheet, std::vector<std::vector<Panel>> frames, Time end, int slowdown,
                              bool to_loop);

/// The runs side by side. Those of a simulation are slowed, so that every frame that was drawn can be seen.
[[nodiscard]] Film draw_film(const Sequence& sequence, std::span<const StripRun> runs, const StripOptions& options);

}  // namespace animstep
