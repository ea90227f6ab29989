// Tells when all that changed is that the motion comes earlier or later.
#include <animstep/diff/parts.hpp>

namespace animstep {

namespace {

constexpr std::int64_t furthest_shift = 30;  // frames, besides the change in duration

/// Whether `after` is `before` that much later, and where that leaves it room, holds still or comes round again.
bool is_shifted(const Motions& motions, const ClipDiff& diff, Time shift) {
    const Time length = diff.before->timing.duration;
    const Time from = std::max(-shift, Time{});
    const Time to = std::min(length, diff.after->timing.duration - shift);
    if ((to - from) * 2 < length || to <= from) return false;
    const auto fits = [&](std::span<const Time> times, Time by) {
        return PoseComparer(motions.before, motions.after, diff.pairs, by).at(times).worst.distance <= diff.tolerance;
    };
    std::vector<Time> times{std::clamp(diff.profile.worst.time, from, to)};
    for (int i = 0; i < 4; ++i) times.push_back(from + scaled(to - from, 2 * i + 1, 8));
    if (!fits(times, shift)) return false;

    times = probe_times(smooth_stretches(*diff.before, *diff.before));
    std::erase_if(times, [&](Time time) { return time < from || time > to; });
    std::vector<Time> room;
    for (const Time time : probe_times(smooth_stretches(*diff.after, *diff.after)))
        (time - shift < from || time - shift > to ? room : times).push_back(time - shift);
    // What stands still looks the same at any shift, so the shift has to explain a difference.
    if (!fits(times, shift) || fits(times, {})) return false;
    if (fits(room, shift)) return true;
    const Time lap = shift > Time{} ? length : -length;
    for (Time& time : room) time += lap;
    return fits(room, shift - lap);
}

}  // namespace

std::optional<Finding> find_shift(const Motions& motions, const ClipDiff& diff) {
    const Rate rate = diff.before->rate;
    std::vector<Time> shifts;
    for (std::int64_t frames = 1; frames <= furthest_shift; ++frames)
        shifts.insert(shifts.end(), {frame_time(rate, frames), -frame_time(rate, frames)});
    if (diff.after->timing.duration != diff.before->timing.duration)
        shifts.push_back(diff.after->timing.duration - diff.before->timing.duration);
    // Slow motion fits its neighbouring shifts too, so the closest fit wins.
    std::optional<Time> best;
    float best_error = 0;
    for (const Time shift : shifts) {
        if (!is_shifted(motions, diff, shift)) continue;
        const std::array worst{
            std::clamp(diff.profile.worst.time, std::max(-shift, Time{}), diff.before->timing.duration)};
        const float error = PoseComparer(motions.before, motions.after, diff.pairs, shift).at(worst).worst.distance;
        if (best && error >= best_error) continue;
        best = shift;
        best_error = error;
    }
    if (!best) return {};
    const double frames = best->seconds() * rate.hz();
    return Finding{checks::shift, diff.name,
                   fmt::format("the same motion, {} {} ({})", describe_frames(abs(*best), rate),
                               frames > 0 ? "later" : "earlier", describe(abs(*best))),
                   best, std::round(frames * 1e6) / 1e6};
}

}  // namespace animstep
