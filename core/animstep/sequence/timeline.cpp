#include <algorithm>
#include <animstep/base/wide_int.hpp>
#include <animstep/sequence/timeline.hpp>

namespace animstep {
namespace {

/// `255 * part / whole`, truncated.
int share_of_255(Time part, Time whole) {
    if (part >= whole) return 255;
    return part <= Time{} ? 0 : static_cast<int>(WideInt{part.ticks} * 255 / whole.ticks);
}

Time length_of_first(const Sequence& sequence, std::size_t scenes) {
    Time total;
    for (std::size_t index = 0; index < scenes; ++index) {
        const Sequence& scene = scenes_of(sequence)[index];
        const Timing timing = played_timing(sequence, index);
        // Scaling by one checks the range, so that the next sum can't overflow.
        total = scaled(total + end_of(timing).value_or(lap_length(timing)), 1, 1);
        total = scaled(total + scene.fade_in + scene.fade_out, 1, 1);
    }
    return total;
}

}  // namespace

Time lap_length(const Timing& timing) { return timing.duration * (timing.loop == Loop::pingpong ? 2 : 1); }

std::optional<Time> end_of(const Timing& timing) {
    if (timing.loop == Loop::once) return timing.duration;
    if (!timing.laps) return {};
    return scaled(lap_length(timing), *timing.laps, 1);
}

Time clip_time(const Timing& timing, Time played) {
    if (timing.duration == Time{} || (played < Time{} && timing.loop != Loop::loop)) return {};
    if (const auto end = end_of(timing); end && played >= *end) {
        return timing.loop == Loop::pingpong ? Time{} : timing.duration;
    }
    const Time lap = lap_length(timing);
    const Time offset = played - lap * floor_div(played, lap);
    return offset > timing.duration ? lap - offset : offset;
}

Timing played_timing(const Sequence& whole, std::size_t scene) {
    const Sequence& played = scenes_of(whole)[scene];
    Timing timing = played.timing;
    if (!timing.laps && (!whole.scenes.empty() || played.fade_out > Time{})) timing.laps = 1;
    return timing;
}

Time scene_start(const Sequence& sequence, std::size_t scene) {
    return length_of_first(sequence, scene) + scenes_of(sequence)[scene].fade_in;
}

Time total_length(const Sequence& sequence) { return length_of_first(sequence, scenes_of(sequence).size()); }

int fade_in_opacity(Time elapsed, Time length) {
    return elapsed >= length ? 0 : share_of_255(length - elapsed, length);
}

int fade_out_opacity(Time elapsed, Time length) { return share_of_255(elapsed, length); }

Moment moment_at(const Sequence& sequence, Time time) {
    time = std::max(time, Time{});
    for (std::size_t index = 0;; ++index) {
        const Sequence& scene = scenes_of(sequence)[index];
        const Timing timing = played_timing(sequence, index);
        if (time < scene.fade_in) return {index, {}, {}, fade_in_opacity(time, scene.fade_in)};
        time -= scene.fade_in;
        const auto end = end_of(timing);
        if (!end || time < *end) return {index, time, time == timing.duration ? time : clip_time(timing, time)};
        time -= *end;
        if (time < scene.fade_out || index + 1 == scenes_of(sequence).size()) {
            const int fade = scene.fade_out > Time{} ? fade_out_opacity(time, scene.fade_out) : 0;
            return {index, *end, clip_time(timing, *end), fade};
        }
        time -= scene.fade_out;
    }
}

}  // namespace animstep
