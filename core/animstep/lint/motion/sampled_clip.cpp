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

void start_curves(const Sequence& clip, const LintRig& rig, SampledClip& motion) {
    for (const Track* track : separate_channels(clip.tracks, motion.storage)) {
        if (!track->plays() || !is_blended(track->kind)) continue;
        motion.channels.push_back(track);
        motion.is_from_editor = motion.is_from_editor || clip.left_handed || !track->origin.path.empty();
        if (!moves_entity(track->kind) || !rig.joints[track->target].matters || is_constant(*track)) continue;
        JointCurve& curve = motion.curves.emplace_back(JointCurve{track->target, track->kind, track});
        curve.is_baked = is_baked(*track);
        for (std::size_t key = 1; key < track->size() && !track->styles.empty(); ++key)
            curve.jumps = curve.jumps || track->styles[key].teleport || (!curve.is_baked && jumps_at(*track, key));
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

/// Adds each entity's own speed since the frame before, whose places it then replaces.
void take_paces(const LintRig& rig, ConstRows world, std::size_t column, int up, std::vector<Vec3>& places,
                SampledClip& motion) {
    const bool is_first = places.empty();
    places.resize(rig.joints.size());
    Vec3 camera = motion.root_path.empty() ? Vec3(0) : motion.root_path.back();
    camera[up] = 0;
    const auto scale = static_cast<float>(static_cast<double>(motion.stride) / rig.size);
    for (EntityId entity = 0; entity < places.size(); ++entity) {
        if (!rig.joints[entity].matters) continue;
        const Vec3 place = world_in(world, entity, column)[3] - camera;
        if (!is_first) motion.paces[entity].push_back(glm::length(place - places[entity]) * scale);
        places[entity] = place;
    }
}

void pass_paces_up(const Sequence& clip, const LintRig& rig, SampledClip& motion) {
    motion.body_pace.resize(motion.frames() - 1);
    for (std::size_t place = rig.order.size(); place-- > 0;) {
        const EntityId parent = clip.entities[rig.order[place]].parent;
        const std::vector<float>& own = motion.paces[rig.order[place]];
        std::vector<float>& above =
            parent == no_entity || motion.paces[parent].empty() ? motion.body_pace : motion.paces[parent];
        for (std::size_t step = 0; step < own.size(); ++step) above[step] = std::max(above[step], own[step]);
    }
}

void take_frames(const Sequence& clip, const LintRig& rig, SampledClip& motion) {
    const Sampler sampler(clip);
    Batch local;
    Batch world;
    std::vector<Vec3> places;
    motion.probes.resize(rig.feet.size());
    motion.paces.resize(rig.joints.size());
    for (std::size_t first = 0; first < motion.frames(); first += sampler.good_batch_size()) {
        const auto times =
            std::span(motion.times).subspan(first, std::min(sampler.good_batch_size(), motion.frames() - first));
        sampler.sample(times, local);
        sampler.compose(times, local, world);
        for (std::size_t column = 0; column < times.size(); ++column) {
            take_frame(rig, local.rows(), world.rows(), column, motion);
            take_paces(rig, world.rows(), column, up_axis(clip), places, motion);
        }
        for (EntityId entity = 0; entity < clip.entities.size(); ++entity) {
            if (first == 0) motion.ends[0].push_back(world_in(world.rows(), entity, 0));
            if (first + times.size() == motion.frames())
                motion.ends[1].push_back(world_in(world.rows(), entity, times.size() - 1));
        }
    }
}

std::size_t furthest_from(const JointCurve& curve, std::size_t from, std::size_t frames) {
    std::size_t furthest = from;
    double most = 0;
    for (std::size_t frame = 0; frame < frames; ++frame) {
        const double apart = curve.kind == TrackKind::rotation
                                 ? std::min(squared_length(curve.turns[frame] - curve.turns[from]),
                                            squared_length(curve.turns[frame] + curve.turns[from]))
                                 : distance_between(curve.points[frame], curve.points[from]);
        if (apart > most) furthest = frame;
        most = std::max(most, apart);
    }
    return furthest;
}

void measure_curve(const LintRig& rig, std::size_t frames, JointCurve& curve) {
    const Joint& joint = rig.joints[curve.entity];
    const std::size_t one_end = furthest_from(curve, 0, frames);
    const std::size_t other_end = furthest_from(curve, one_end, frames);
    curve.lever = joint.lever * portable::pi / 180;
    if (curve.kind == TrackKind::position) {
        // A lone sprite or camera has no size but that of its own path.
        const double size = rig.size / joint.scale;
        const double most = distance_between(curve.points[one_end], curve.points[other_end]);
        curve.degree = threshold::shift_like_a_degree * (joint.is_bone || joint.carries ? size : std::max(size, most));
        curve.lever = threshold::shift_like_a_degree *
                      (joint.is_bone ? std::min(1.0, joint.lever / threshold::highest_ankle) : 1);
    } else if (curve.kind == TrackKind::scale) {
        const double usual =
            std::max(glm::length(Vec3d(curve.points[frames / 2])), glm::length(Vec3d(curve.points[0])));
        curve.degree = threshold::scaling_like_a_degree * (usual > 1e-9 ? usual : 1);
        curve.lever = threshold::scaling_like_a_degree * joint.lever;
    }
    curve.range = glm::length(curve.change(one_end, other_end));
    if (curve.range > 10 * threshold::dead_still) curve.steps = curve.steps_by(1);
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

std::vector<Vec3d> JointCurve::steps_by(std::size_t stride) const {
    const std::size_t frames = std::max(turns.size(), points.size());
    std::vector<Vec3d> result;
    result.reserve(frames / stride);
    for (std::size_t frame = stride; frame < frames; frame += stride) {
        Vec3d step = change(frame - stride, frame);
        // Half a turn is as short one way round as the other, and a second one is taken to undo the first.
        if (!turns.empty() && !result.empty() && glm::dot(step, result.back()) > 165 * 165)
            step *= 1 - 360 / glm::length(step);
        result.push_back(step);
    }
    return result;
}

double SampledClip::pace_around(EntityId entity, FrameSpan steps) const {
    const std::vector<float>& pace = entity == no_entity ? body_pace : paces[entity];
    float most = 0;
    for (std::size_t apart = 1; apart <= 2 * stride; ++apart) {
        for (const std::size_t step : {steps.from - apart, steps.to + apart})
            most = step < pace.size() ? std::max(most, pace[step]) : most;
    }
    return most;
}

bool is_baked(const Track& track) {
    const std::span<const Time> times = track.keyed_times();
    return times.size() >= threshold::baked_keys &&
           (times.back() - times[0]).seconds() <= threshold::baked_gap * static_cast<double>(times.size() - 1);
}

double tempo_of(std::span<const Vec3d> steps) {
    std::vector<double> changes;
    changes.reserve(steps.size());
    for (std::size_t step = 1; step < steps.size(); ++step)
        changes.push_back(glm::length(steps[step] - steps[step - 1]));
    return quantile(std::move(changes), 0.75);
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
    std::size_t rows = motion.curves.size() + clip.entities.size() / 6 + 4;
    for (const Foot& foot : rig.feet) rows += foot.probes.size() / 2;
    if (static_cast<double>(last - motion.first_frame) * static_cast<double>(rows) > most_samples) return {};
    for (std::int64_t frame = motion.first_frame; frame <= last; ++frame)
        motion.times.push_back(frame_time(clip.rate, frame));
    if (motion.frames() > 1) motion.times.back() = duration;

    motion.root = root_of_motion(rig, motion);
    take_frames(clip, rig, motion);
    pass_paces_up(clip, rig, motion);
    for (JointCurve& curve : motion.curves) measure_curve(rig, motion.frames(), curve);
    std::erase_if(motion.curves, [](const JointCurve& each) { return each.steps.empty(); });
    motion.turning.resize(clip.entities.size());
    motion.closes = motion.frames() > 4;
    for (const JointCurve& curve : motion.curves) {
        if (curve.kind != TrackKind::rotation) continue;
        motion.turning[curve.entity] = &curve;
        motion.closes = motion.closes && glm::length(curve.change(0, motion.frames() - 1)) < threshold::closes;
    }
    const auto turned = std::ranges::count(motion.channels, TrackKind::rotation, &Track::kind);
    motion.is_figure = rig.has_skin || static_cast<std::size_t>(turned) >= threshold::figure_joints;
    return motion;
}

}  // namespace animstep
