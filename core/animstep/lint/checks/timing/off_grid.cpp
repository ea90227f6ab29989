// Keys between frames, as after scaling a clip in time or exporting at another rate.
#include <animstep/lint/checks/inspection.hpp>
#include <animstep/sequence/validate.hpp>

namespace animstep {

void find_keys_off_grid(Inspection& at) {
    const Rate rate = at.clip.rate;
    const auto frames_off = [&](Time time) {
        return abs(time - frame_time(rate, nearest_frame(rate, time))).seconds() * rate.hz();
    };

    const Track* first = nullptr;
    Time time;
    std::size_t off = 0;
    std::size_t all = 0;
    for (const JointCurve& curve : at.motion.curves) {
        const Track& track = *curve.track;

        const std::span<const Time> times = track.keyed_times();
        // A posed key may lie anywhere, and the last key of a bake lies where the clip ends.
        for (std::size_t key = 0; curve.is_baked && key + 1 < times.size(); ++key) {
            ++all;
            // A bake adds keys between a curve's frames, to follow it closely.
            const Time frame = frame_time(rate, nearest_frame(rate, times[key]));
            const Time margin = seconds(threshold::on_frame / rate.hz());
            const auto near = std::ranges::lower_bound(times, frame - margin);
            if ((near != times.end() && *near <= frame + margin) || off++ > 0) continue;
            first = &track;
            time = times[key];
        }
    }
    if (first == nullptr) return;
    const std::size_t first_key = key_at(*first, time).value_or(0);
    Finding& finding = at.add(
        first->target, time, frames_off(time),
        fmt::format("{} of {} keys {} between frames at {} a second, such as the {} at {}; snap them, or state the "
                    "rate with --source-rate",
                    off, all, off == 1 ? "lies" : "lie", to_string(rate), describe(at.clip, *first), describe(time)));
    if (!first->lines.empty()) finding.where = key_location(*first, first_key);
    // Then the clip has no one rate, and the one that was inferred for it is no standard to hold it to.
    // Cubic keys are often put wherever it took to follow a curve.
    if (3 * off > all || stretch_after(*first, first_key) == CurveKind::cubic) finding.severity = Severity::note;
}

}  // namespace animstep
