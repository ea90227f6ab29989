#include <algorithm>
#include <animstep/bake/resample.hpp>
#include <animstep/base/fail.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/quaternion_lanes.hpp>
#include <animstep/events/content.hpp>
#include <animstep/sequence/channel.hpp>
#include <animstep/sequence/drivers.hpp>
#include <animstep/sequence/validate.hpp>
#include <animstep/timestep/simulate/step_pair.hpp>
#include <cmath>

namespace animstep {
namespace {

/// How a track's velocity changes across one moment, and how fast it is on either side.
struct Corner {
    double kink = 0;
    double speed = 0;
};

/// `times` are: just before the moment, the moment as the first side has it, as the second has it, and just after.
Corner corner_at(std::span<const Time> times, std::span<float> values, TrackKind kind) {
    const std::size_t lanes = values.size() / 4;
    if (kind == TrackKind::rotation) align_each(values);
    Corner corner;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
        const double arriving = (double{values[lanes + lane]} - values[lane]) / (times[1] - times[0]).seconds();
        const double leaving =
            (double{values[3 * lanes + lane]} - values[2 * lanes + lane]) / (times[3] - times[2]).seconds();
        corner.kink = std::max(corner.kink, std::abs(leaving - arriving));
        corner.speed = std::max({corner.speed, std::abs(arriving), std::abs(leaving)});
    }
    return corner;
}

/// Linear keys have a corner at every key, so the seam pops only if its corner stands out from the track's own.
bool velocity_pops(const Track& track, Time duration) {
    const Time reach = std::min(milliseconds(2), duration / 8);
    if (reach <= one_tick) return false;
    std::vector<Time> times{duration - reach, duration, {}, reach};
    for (std::size_t key = 0; key < track.size(); ++key) {
        const Time time = track.times[key];
        if (time > reach && time < duration - reach)
            times.insert(times.end(), {time - reach, time - one_tick, time, time + reach});
    }
    std::vector<float> values = sample_track(track, times);
    const std::size_t width = 4 * values.size() / times.size();
    const Corner seam = corner_at(std::span(times).first(4), std::span(values).first(width), track.kind);
    Corner inside{0, seam.speed};
    for (std::size_t i = 1; i < times.size() / 4; ++i) {
        const Corner corner =
            corner_at(std::span(times).subspan(4 * i, 4), std::span(values).subspan(width * i, width), track.kind);
        inside = {std::max(inside.kink, corner.kink), std::max(inside.speed, corner.speed)};
    }
    // An easing leaves the seam slowly and is fastest between its keys.
    double size = 0;
    for (const float value : values) size = std::max<double>(size, std::abs(value));
    for (std::size_t i = track.lanes; track.kind != TrackKind::rotation && i < track.values.size(); ++i) {
        const Time length = track.times[i / track.lanes] - track.times[i / track.lanes - 1];
        if (is_shaped(track, i / track.lanes - 1)) {
            inside.speed =
                std::max(inside.speed, std::abs(track.values[i] - track.values[i - track.lanes]) / length.seconds());
        }
    }
    const double least = track.kind == TrackKind::rotation ? 0.05 : 0.01 + 2e-4 * size;
    return seam.kink > std::max({2 * inside.kink, 0.25 * inside.speed, least});
}

std::string describe_jump(const Sequence& scene, TrackKind kind, std::span<const float> a, std::span<const float> b) {
    if (kind == TrackKind::rotation)
        return fmt::format("{:.3g} degrees", degrees_between(quat_from(a.data()), quat_from(b.data())));
    if (kind == TrackKind::position)
        return describe_distance(distance_between({a[0], a[1], a[2]}, {b[0], b[1], b[2]}), metres_per_unit(scene));
    float most = 0;
    for (std::size_t lane = 0; lane < a.size(); ++lane) most = std::max(most, std::abs(a[lane] - b[lane]));
    return fmt::format("{:.3g}", most);
}

void check_seam(const Sequence& scene, std::vector<Finding>& findings) {
    const Time duration = scene.timing.duration;
    std::deque<Track> storage;
    for (const Track* track : separate_channels(scene.tracks, storage)) {
        if (!track->plays() || !is_blended(track->kind) || is_value(track->kind) || is_constant(*track)) continue;
        const bool on_purpose = track->style(0).teleport ||
                                (track->size() > 1 && stretch_after(*track, track->size() - 2) == CurveKind::step);
        if (on_purpose) continue;
        const std::vector<float> both = sample_track(*track, std::array{Time{}, duration});
        const auto first = std::span(both).first(both.size() / 2);
        const auto last = std::span(both).last(both.size() / 2);
        std::string problem;
        if (visibly_differ(track->kind, first, last)) {
            problem = fmt::format("jumps by {}; end as it starts, or mark the first key `teleport: true`",
                                  describe_jump(scene, track->kind, first, last));
        } else if (velocity_pops(*track, duration)) {
            problem = "changes velocity abruptly; end moving as it starts";
        }
        if (problem.empty()) continue;
        findings.push_back({checks::seam,
                            scene.entities[track->target].id,
                            fmt::format("at the loop's seam the {} {}", describe(scene, *track), problem),
                            duration,
                            {},
                            key_location(*track, track->size() - 1)});
    }
}

}  // namespace

std::vector<Finding> check_content(const Sequence& scene) {
    std::vector<Finding> findings = content_faults(scene);
    if (scene.timing.loop == Loop::loop) check_seam(scene, findings);
    return findings;
}

}  // namespace animstep
