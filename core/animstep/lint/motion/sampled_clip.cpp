#include <algorithm>
#include <animstep/base/trig.hpp>
#include <animstep/lint/motion/sampled_clip.hpp>
#include <animstep/sequence/drivers.hpp>
#include <animstep/sequence/sampler.hpp>
#include <glm/geometric.hpp>
#include <utility>

namespace animstep {
namespace {

constexpr double most_samples = 4e7;
constexpr double shift_like_a_degree = 0.003;  // of the rig's size: 5 mm on a person
constexpr double scaling_like_a_degree = 0.02;
constexpr double still_degrees = 0.02;

Time usual_key_gap(const Track& track) {
    std::vector<double> gaps;
    for (std::size_t key = 1; key < track.size(); ++key)
        gaps.push_back((track.times[key] - track.times[key - 1]).seconds());
    return seconds(quantile(std::move(gaps), 0.5));
}

/// A 120 Hz clip may hold a fault that was made at 60 or 30 Hz, or at the rate of its own keys.
std::vector<std::size_t> strides_for(const Track& track, Rate rate, std::size_t widest) {
    std::vector<std::size_t> strides{1};
    const auto own = widest == 1 ? 1 : static_cast<std::size_t>(nearest_frame(rate, usual_key_gap(track)));
    if (own > 1 && own <= widest * 3 / 2) strides.push_back(own);
    while (4 * strides.back() < 3 * widest)
        strides.push_back(std::min(widest, std::max(2 * strides.back(), widest / 4)));
    return strides;
}

void start_curves(const Sequence& clip, const LintRig& rig, SampledClip& motion) {
    for (const Track* track : separate_channels(clip.tracks, motion.storage)) {
        if (!track->plays() || !is_blended(track->kind)) continue;
        motion.channels.push_back(track);
        if (!moves_entity(track->kind) || !rig.joints[track->target].matters || is_constant(*track)) continue;
        JointCurve& curve = motion.curves.emplace_back(JointCurve{track->target, track->kind, track});
        curve.is_baked = is_baked(*track);
        for (std::size_t key = 1; key < track->size() && !track->styles.empty(); ++key)
            curve.jumps = curve.jumps || track->styles[key].teleport || (!curve.is_baked && jumps_at(*track, key));
        curve.strides = strides_for(*track, clip.rate, motion.stride);
    }
    std::ranges::stable_sort(motion.curves, {}, [&](const JointCurve& each) { return rig.joints[each.entity].first; });
}

EntityId root_of_motion(const LintRig& rig, const SampledClip& motion) {
    if (rig.hips != no_entity) return rig.hips;
    const auto moved = std::ranges::find(motion.curves, TrackKind::position, &JointCurve::kind);
    if (moved != motion.curves.end()) return moved->entity;
    return rig.order.empty() ? no_entity : rig.order[0];
}

void take_frame(const LintRig& rig, ConstRows local, ConstRows world, std::size_t column, SampledClip& motion) {
    for (JointCurve& curve : motion.curves) {
        const ConstRows lanes = local.from(curve.entity * transform_lanes + first_lane(curve.kind), column);
        if (curve.kind == TrackKind::rotation) {
            curve.turns.emplace_back(*lanes[3], *lanes[0], *lanes[1], *lanes[2]);
        } else {
            curve.points.emplace_back(*lanes[0], *lanes[1], *lanes[2]);
        }
    }
    if (motion.root != no_entity) motion.root_path.push_back(world_in(world, motion.root, column)[3]);
    EntityId held = no_entity;
    Affine matrix{1};
    for (std::size_t foot = 0; foot < rig.feet.size(); ++foot) {
        for (const Probe& probe : rig.feet[foot].probes) {
            Vec3& sum = motion.probes[foot].emplace_back(0);
            for (const Probe::Pull& pull : probe.pulls) {
                if (std::exchange(held, pull.joint) != pull.joint) matrix = world_in(world, pull.joint, column);
                sum += transform_point(matrix, pull.local) * pull.weight;
            }
        }
    }
}

void take_frames(const Sequence& clip, const LintRig& rig, SampledClip& motion) {
    const Sampler sampler(clip);
    Batch local;
    Batch world;
    motion.probes.resize(rig.feet.size());
    for (std::size_t first = 0; first < motion.frames(); first += sampler.good_batch_size()) {
        const auto times =
            std::span(motion.times).subspan(first, std::min(sampler.good_batch_size(), motion.frames() - first));
        sampler.sample(times, local);
        sampler.compose(times, local, world);
        for (std::size_t column = 0; column < times.size(); ++column)
            take_frame(rig, local.rows(), world.rows(), column, motion);
        for (EntityId entity = 0; entity < clip.entities.size(); ++entity) {
            if (first == 0) motion.ends[0].push_back(world_in(world.rows(), entity, 0));
            if (first + times.size() == motion.frames())
                motion.ends[1].push_back(world_in(world.rows(), entity, times.size() - 1));
        }
    }
}

void measure_curve(const LintRig& rig, std::size_t frames, JointCurve& curve) {
    const Joint& joint = rig.joints[curve.entity];
    std::size_t furthest = 0;
    double most = 0;
    for (std::size_t frame = 1; frame < frames; ++frame) {
        const double apart = curve.kind == TrackKind::rotation
                                 ? std::min(squared_length(curve.turns[frame] - curve.turns[0]),
                                            squared_length(curve.turns[frame] + curve.turns[0]))
                                 : distance_between(curve.points[frame], curve.points[0]);
        if (apart > most) furthest = frame;
        most = std::max(most, apart);
    }
    if (curve.kind == TrackKind::position) {
        // A lone sprite or camera has no size but that of its own path.
        const double size = rig.size / joint.scale;
        curve.degree = shift_like_a_degree * (joint.is_bone || joint.carries ? size : std::max(size, most));
    } else if (curve.kind == TrackKind::scale) {
        const double usual = glm::length(Vec3d(curve.points[frames / 2]));
        curve.degree = scaling_like_a_degree * (usual > 1e-9 ? usual : 1);
    }
    curve.range = glm::length(curve.change(0, furthest));
    if (curve.range < still_degrees) return;
    curve.steps.reserve(frames);
    for (std::size_t frame = 1; frame < frames; ++frame) curve.steps.push_back(curve.change(frame - 1, frame));
}

bool is_body_still(const SampledClip& motion, std::size_t step) {
    return std::ranges::all_of(motion.curves,
                               [&](const JointCurve& each) { return glm::length(each.steps[step]) < dead_still; });
}

bool looks_captured(const SampledClip& motion) {
    if (motion.closes || motion.times.back() - motion.times[0] < milliseconds(750)) return false;
    // Nobody ends a move in the very pose that began it.
    const auto returns = [&](const JointCurve& curve) {
        return glm::length(curve.change(0, motion.frames() - 1)) < 0.2;
    };
    if (2 * std::ranges::count_if(motion.curves, returns) > std::ssize(motion.curves)) return false;
    // Frames that were repeated, to pad a take or to fill a gap, say nothing about it.
    std::vector<std::size_t> live;
    for (std::size_t step = 0; step + 1 < motion.frames(); ++step) {
        if (!is_body_still(motion, step)) live.push_back(step);
    }
    if (2 * live.size() < motion.frames()) return false;
    std::size_t restless = 0;
    std::size_t interrupted = 0;  // once and for a while, as by a lost marker
    for (const JointCurve& curve : motion.curves) {
        if (!curve.is_baked) continue;
        const auto is_still = [&](std::size_t step) { return glm::length(curve.steps[step]) < dead_still; };
        const auto holds = std::ranges::count_if(live, is_still);
        if (100 * holds < std::ssize(live)) {
            ++restless;
        } else {
            const auto matches = [&](std::size_t step, bool still) { return is_still(step) == still; };
            if (std::search_n(live.begin(), live.end(), std::max<std::ptrdiff_t>(6, holds - 1), true, matches) !=
                live.end())
                ++interrupted;
        }
    }
    return restless + interrupted >= 16 && 10 * (restless + interrupted) >= 9 * motion.curves.size() &&
           3 * interrupted <= restless;
}

}  // namespace

Vec3d turn_between(const Quat& from, const Quat& to) {
    const glm::dquat turn = glm::dquat(to) * glm::dquat(from.w, -from.x, -from.y, -from.z);
    const Vec3d axis(turn.x, turn.y, turn.z);
    const double sine = glm::length(axis);
    if (sine < 1e-12) return Vec3d(0);
    return axis * (std::copysign(360 / portable::pi, turn.w) * portable::atan2(sine, std::abs(turn.w)) / sine);
}

Vec3d JointCurve::change(std::size_t from, std::size_t to) const {
    if (kind == TrackKind::rotation) return turn_between(turns[from], turns[to]);
    return (Vec3d(points[to]) - Vec3d(points[from])) / degree;
}

bool is_baked(const Track& track) {
    constexpr std::size_t fewest_keys = 8;
    const std::span<const Time> times = track.keyed_times();
    return times.size() >= fewest_keys && times.back() - times[0] <= milliseconds(70) * (std::ssize(times) - 1);
}

double quantile(std::vector<double> values, double share) {
    if (values.empty()) return 0;
    const auto place =
        values.begin() +
        std::min(std::ssize(values) - 1, static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size())));
    std::nth_element(values.begin(), place, values.end());
    return *place;
}

std::optional<SampledClip> sample_motion(const Sequence& clip, const LintRig& rig) {
    SampledClip motion;
    motion.stride = static_cast<std::size_t>(std::max(1.0, std::floor(clip.rate.hz() / 30 + 0.5)));
    start_curves(clip, rig, motion);

    // The hold before a late first key is a fault of its own, and would make a corner in every curve.
    const Time duration = clip.timing.duration;
    Time start = motion.curves.empty() ? Time{} : duration;
    for (const JointCurve& curve : motion.curves)
        start = std::min(start, curve.is_baked ? curve.track->times[0] : Time{});
    motion.first_frame = nearest_frame(clip.rate, std::max(start, Time{}));
    const std::int64_t last = motion.curves.empty() ? 0 : nearest_frame(clip.rate, duration);
    std::size_t rows = motion.curves.size() + clip.entities.size() / 8 + 4;
    for (const Foot& foot : rig.feet) rows += foot.probes.size() / 2;
    if (static_cast<double>(last - motion.first_frame) * static_cast<double>(rows) > most_samples) return {};
    for (std::int64_t frame = motion.first_frame; frame <= last; ++frame)
        motion.times.push_back(frame_time(clip.rate, frame));
    if (motion.frames() > 1) motion.times.back() = duration;

    motion.root = root_of_motion(rig, motion);
    take_frames(clip, rig, motion);
    for (JointCurve& curve : motion.curves) measure_curve(rig, motion.frames(), curve);
    std::erase_if(motion.curves, [](const JointCurve& each) { return each.steps.empty(); });
    motion.turning.resize(clip.entities.size());
    motion.closes = motion.frames() > 4;
    for (const JointCurve& curve : motion.curves) {
        if (curve.kind != TrackKind::rotation) continue;
        motion.turning[curve.entity] = &curve;
        motion.closes = motion.closes && glm::length(curve.change(0, motion.frames() - 1)) < 4;
    }
    while (motion.opening_hold + 1 < motion.frames() && is_body_still(motion, motion.opening_hold))
        ++motion.opening_hold;
    motion.is_captured = looks_captured(motion);
    return motion;
}

}  // namespace animstep
