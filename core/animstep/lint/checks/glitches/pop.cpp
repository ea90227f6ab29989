// A joint that leaps off its path, as after a bad solve or a stray key, and either leaps back or stays there.
//
// A leap is a step that is unlike the median of those around it. With the leaps taken out, what is left is the motion
// that hides them: a strike is still restless, and the path that a stray key left is calm.
#include <animstep/lint/checks/inspection.hpp>

namespace animstep {
namespace {

/// A curve's steps at one spacing.
struct StepPath {
    const JointCurve& curve;
    std::size_t stride = 1;
    std::vector<Vec3d> steps;
    std::vector<Vec3d> leaps;  ///< what each step has that those around it don't; 0 if that is little
    double tempo = 0;          ///< once the strays are out
};

struct Stray {
    std::size_t out = 0;  ///< the step that leaves the path
    std::size_t back = 0;
    Vec3d by{0};
};

/// Near an end, the window keeps its length by moving inwards.
Vec3d median_step(std::span<const Vec3d> steps, std::size_t step) {
    std::array<double, 5> parts{};
    const std::size_t count = std::min(parts.size(), steps.size());
    const std::size_t first = std::min(step - std::min(step, count / 2), steps.size() - count);
    Vec3d median(0);
    for (int axis = 0; axis < 3; ++axis) {
        for (std::size_t i = 0; i < parts.size(); ++i) parts[i] = i < count ? steps[first + i][axis] : 0;
        std::ranges::sort(parts);
        median[axis] = parts[parts.size() / 2];
    }
    return median;
}

void find_leaps(double least, StepPath& path) {
    const std::vector<Vec3d>& steps = path.steps;
    path.leaps.assign(steps.size(), Vec3d(0));
    const auto is_sudden = [&](std::size_t step) {
        return step > 0 && step < steps.size() && glm::length(steps[step] - steps[step - 1]) > least;
    };
    for (std::size_t step = 0; step < steps.size(); ++step) {
        if (!is_sudden(step) && !is_sudden(step + 1)) continue;
        const Vec3d leap = steps[step] - median_step(steps, step);
        if (glm::length(leap) > least) path.leaps[step] = leap;
    }
}

/// Pairs each leap with the one that undoes it, and takes both out of the path.
std::vector<Stray> take_out_strays(std::size_t longest, StepPath& path) {
    std::vector<Stray> strays;
    for (std::size_t out = 0; out < path.steps.size(); ++out) {
        const Vec3d leap = path.leaps[out];
        for (std::size_t back = out + 1; leap != Vec3d(0) && back <= out + longest && back < path.steps.size();
             ++back) {
            const Vec3d by = (leap - path.leaps[back]) / 2.0;
            if (glm::length(leap + path.leaps[back]) > glm::length(by) * 2 / 3) continue;
            strays.push_back({out, back, by});
            path.steps[out] -= by;
            path.steps[back] += by;
            path.leaps[out] = path.leaps[back] = Vec3d(0);
            break;
        }
    }
    return strays;
}

/// The sharpest change of velocity around a stray, in the stray's own direction. So a strike has room along its swing,
/// and none across it.
double unrest_around(const StepPath& path, const Stray& stray) {
    const Vec3d along = glm::normalize(stray.by);
    double unrest = 0;
    for (std::size_t step = std::max<std::size_t>(stray.out, 3) - 2; step <= stray.back + 3 && step < path.steps.size();
         ++step) {
        unrest = std::max(unrest, std::abs(glm::dot(path.steps[step] - path.steps[step - 1], along)));
    }
    return unrest;
}

/// How far the body ends up from where it was heading, over those steps. An animator who snaps a figure through a pose
/// takes it somewhere new, and a glitch leaves every joint as it found it.
double snap_across(const Inspection& at, FrameSpan steps) {
    constexpr std::size_t fewest_joints = 4;
    std::vector<double> surprises(fewest_joints);
    for (const JointCurve& curve : at.motion.curves) {
        const Vec3d before = steps.from > 0 ? curve.steps[steps.from - 1] : Vec3d(0);
        const Vec3d after = steps.to + 1 < curve.steps.size() ? curve.steps[steps.to + 1] : before;
        const Vec3d heading =
            (steps.from > 0 ? (before + after) / 2.0 : after) * static_cast<double>(steps.to + 1 - steps.from);
        surprises.push_back(glm::length(curve.change(steps.from, steps.to + 1) - heading) * curve.lever);
    }
    std::ranges::nth_element(surprises, surprises.begin() + fewest_joints - 1, std::greater<>());
    return surprises[fewest_joints - 1];
}

void judge_stray(const Inspection& at, const StepPath& path, const Stray& stray, std::vector<Fault>& faults) {
    const JointCurve& curve = path.curve;
    const FrameSpan steps{stray.out * path.stride, (stray.back + 1) * path.stride - 1};
    Fault fault{&curve, {steps.from + path.stride, stray.back * path.stride}, glm::length(stray.by)};
    // The longer it is away, the more it looks like a move.
    const auto length = static_cast<double>(stray.back - stray.out);
    const double degrees = length * threshold::hidden_by_unrest * unrest_around(path, stray) +
                           threshold::hidden_by_tempo * path.tempo + at.limit / 2 * std::max(1.0, length - 1);
    double hides = degrees * curve.lever + threshold::hidden_by_pace * at.motion.pace_around(curve.entity, steps);
    if (fault.size <= at.limit || at.visibility(fault.moves(), hides) < 1) return;
    hides += threshold::hidden_by_snap * snap_across(at, steps);
    // A move often starts with a wind-up of one frame, and then nothing shows what the path was.
    fault.visibility = at.visibility(fault.moves(), stray.out == 0 ? threshold::plain * hides : hides);
    if (fault.visibility >= 1) faults.push_back(std::move(fault));
}

void judge_leap(const Inspection& at, const StepPath& path, std::size_t step, std::vector<Fault>& faults) {
    const JointCurve& curve = path.curve;
    double fastest = 0;
    for (std::size_t other = step - std::min(step, threshold::twitch);
         other <= step + threshold::twitch && other < path.steps.size(); ++other)
        fastest = other == step ? fastest : std::max(fastest, glm::length(path.steps[other]));
    const FrameSpan steps{step * path.stride, (step + 1) * path.stride - 1};
    const std::size_t frame = step == 0 ? 0 : steps.to + 1;
    Fault fault{&curve, {frame, frame}, glm::length(path.leaps[step]), 0, true};
    const double hides = threshold::leap_hidden * ((fastest + threshold::hidden_by_tempo * path.tempo) * curve.lever +
                                                   threshold::hidden_by_snap * at.motion.pace_around(no_entity, steps));
    // At an end, the clip may have been cut in the middle of a move. Anywhere it may be a change of pose.
    const bool is_at_end = step == 0 || step + 1 == path.steps.size();
    // When IK snaps a knee, the joints below it take back much of that.
    const auto paces = std::span(at.motion.paces[curve.entity]).subspan(steps.from, path.stride);
    const double moved =
        std::ranges::max(paces) * static_cast<double>(path.stride) / static_cast<double>(at.motion.stride);
    const double moves = at.rig.joints[curve.entity].count > 1
                             ? std::clamp(threshold::plain * moved, fault.moves() / 2, fault.moves())
                             : fault.moves();
    fault.visibility =
        at.visibility(moves, is_at_end ? threshold::plain * hides : hides, threshold::plain * threshold::seen);
    if (fault.size > at.limit && fault.visibility >= 1) faults.push_back(std::move(fault));
}

/// A track that moves by nothing but leaps was posed in steps, and then baked.
bool is_stepped(const JointCurve& curve) {
    std::size_t leaps = 0;
    for (std::size_t step = 0; step < curve.steps.size(); ++step) {
        if (curve.speed(step) < threshold::dead_still) continue;
        if (curve.speed(step + 1) > threshold::dead_still) return false;
        ++leaps;
    }
    return leaps > 2;
}

void add_pops_of(const Inspection& at, const JointCurve& curve, std::vector<Fault>& faults) {
    const double least = std::max({at.limit, at.leniency * threshold::seen / curve.lever, threshold::dead_still}) / 2;
    if (curve.jumps || curve.range < least || is_stepped(curve)) return;
    std::vector<Fault> own;
    for (const std::size_t stride : at.motion.strides()) {
        StepPath path{curve, stride, stride == 1 ? curve.steps : curve.steps_by(stride)};
        if (path.steps.size() < 3) continue;
        find_leaps(least, path);
        std::vector<Fault> found;
        if (std::ranges::all_of(path.leaps, [](const Vec3d& leap) { return leap == Vec3d(0); })) continue;
        const std::vector<Stray> strays = take_out_strays(threshold::longest_stray * at.motion.stride / stride, path);
        path.tempo = tempo_of(path.steps);
        for (const Stray& stray : strays) judge_stray(at, path, stray, found);
        for (std::size_t step = 0; step < path.steps.size(); ++step) {
            if (path.leaps[step] != Vec3d(0)) judge_leap(at, path, step, found);
        }
        // What the finer spacing has found, it has placed better.
        std::vector<bool> is_told(at.motion.frames() + stride);
        for (const Fault& fault : own) {
            for (std::size_t frame = fault.frames.from - std::min(fault.frames.from, stride);
                 frame <= fault.frames.to + stride; ++frame)
                is_told[frame] = true;
        }
        std::ranges::copy_if(found, std::back_inserter(own),
                             [&](const Fault& each) { return !is_told[each.frames.from]; });
    }
    faults.insert(faults.end(), own.begin(), own.end());
}

/// Whether a last joint, or one with only an end below it, is squashed flat meanwhile, as an eye is. Exporters may turn
/// it over as it passes through 0.
bool blinks(const Inspection& at, const Fault& fault) {
    const EntityId entity = fault.curve->entity;
    const auto is_flat = [](const Vec3& scale) {
        const Vec3 size = glm::abs(scale);
        return std::min({size.x, size.y, size.z}) < threshold::hiding_scale * std::max({size.x, size.y, size.z});
    };
    return at.rig.joints[entity].count <= 2 && std::ranges::any_of(at.motion.curves, [&](const JointCurve& curve) {
               return curve.entity == entity && curve.kind == TrackKind::scale &&
                      std::ranges::any_of(std::span(curve.points).first(fault.frames.to + 1).subspan(fault.frames.from),
                                          is_flat);
           });
}

std::string describe_pop(const Inspection& at, const Fault& fault) {
    const auto [from, to] = fault.frames;
    const std::string start = fmt::format("{} leaves its path by {} on {}", at.name(fault.curve->entity),
                                          at.amount(*fault.curve, fault.size), at.frame(from));
    const std::string others = and_others(at, fault.with);
    if (!fault.stays)
        return fmt::format("{}, and is coming back on frame {}{}; delete the stray {}", start,
                           at.motion.first_frame + static_cast<std::int64_t>(to) + 1, others,
                           from == to ? "key" : "keys");
    if (from == 0 || from + 1 == at.motion.frames())
        return fmt::format("{}{}; that is the {} frame, so trim it if it is a stray pose", start, others,
                           from == 0 ? "first" : "last");
    return fmt::format("{}, and stays off it{}; blend across the cut, or key it as a step if it is meant", start,
                       others);
}

}  // namespace

void find_pops(Inspection& at) {
    if (at.motion.frames() < 4) at.problem = "it takes at least 4 frames of motion to tell a path";
    std::vector<Fault> faults;
    for (const JointCurve& curve : at.motion.curves) add_pops_of(at, curve, faults);
    for (const Fault& fault : blame_once(at, std::move(faults))) {
        const JointCurve& curve = *fault.curve;
        Finding& finding = at.add_fault(fault, describe_pop(at, fault));
        const bool is_twitch =
            !fault.stays && fault.frames.to - fault.frames.from < threshold::twitch * at.motion.stride;
        const bool is_hand_keyed = curve.track->keyed_times().size() < threshold::baked_keys;
        if (!is_twitch || is_hand_keyed) finding.severity = std::min(finding.severity, Severity::warning);
        // Sprites, menus and effects snap and flash on purpose. The node that holds a character is none of those.
        const bool is_body =
            at.motion.is_figure && (at.rig.is_of_body(curve.entity) || at.rig.joints[curve.entity].count > 1);
        const bool is_posed = !curve.is_baked && (at.motion.is_from_editor || (!is_body && is_hand_keyed));
        if (is_posed) {
            excuse("each key was set by hand", finding);
        } else if (!is_body && curve.kind == TrackKind::scale) {
            excuse("effects burst in and out of scale", finding);
        } else if (blinks(at, fault)) {
            excuse("it is squashed flat, as an eye that blinks is", finding);
        }
    }
}

}  // namespace animstep
