// Noise makes a joint's jerk change sign on nearly every frame. Posed motion does that only around a key.
#include <algorithm>
#include <animstep/lint/checks.hpp>
#include <animstep/lint/checks/glitches/jitter.hpp>
#include <animstep/lint/motion/noise_span.hpp>

namespace animstep {
namespace {

/// A stretch shakes if all but `spared` of its frames reverse. A longer one can spare a larger share.
struct ShakeWindow {
    std::size_t frames;
    std::size_t spared;
};
constexpr std::array<ShakeWindow, 4> shake_windows{{{10, 0}, {12, 2}, {16, 4}, {28, 9}}};

/// A window of this many snaps shakes if so many of them are rough and reverse, and it is rougher than the body is.
constexpr std::size_t lone_frames = 16;
constexpr std::ptrdiff_t lone_rough_frames = 13;
constexpr std::ptrdiff_t lone_reversals = 10;
constexpr double lone_contrast = 1.5;

constexpr std::size_t longest_lull = 8;  // frames

/// For white noise of deviation 1, minus the product of neighbouring third differences averages this.
constexpr double reversal_of_noise = 15;

/// Along the joint's own axes, in which a hinge moves along one.
std::vector<Vec3d> own_steps(const JointCurve& curve, std::size_t stride) {
    std::vector<Vec3d> steps;
    steps.reserve(curve.steps.size() / stride);
    for (std::size_t frame = 0; frame + stride <= curve.steps.size(); frame += stride) {
        const Vec3d step = stride == 1 ? curve.steps[frame] : curve.change(frame, frame + stride);
        steps.push_back(curve.turns.empty() ? step : glm::conjugate(glm::dquat(curve.turns[frame])) * step);
    }
    return steps;
}

/// For each frame, how hard the jerk reverses: along each axis, and then along all three.
std::array<std::vector<double>, 4> reversals(std::span<const Vec3d> steps) {
    std::array<std::vector<double>, 4> lanes;
    for (std::vector<double>& lane : lanes) lane.reserve(steps.size());
    const auto jerk = [&](std::size_t i) { return steps[i] - 2.0 * steps[i + 1] + steps[i + 2]; };
    for (std::size_t i = 0; i + 3 < steps.size(); ++i) {
        const Vec3d product = -jerk(i) * jerk(i + 1) / reversal_of_noise;
        for (int axis = 0; axis < 3; ++axis) lanes[axis].push_back(product[axis]);
        lanes[3].push_back(product.x + product.y + product.z);
    }
    return lanes;
}

void mark_shaking(std::span<const double> lane, double least, std::vector<bool>& shaking) {
    for (const auto& [frames, spared] : shake_windows) {
        std::size_t calm = 0;
        for (std::size_t i = 0; i < lane.size(); ++i) {
            calm += lane[i] <= least ? 1 : 0;
            if (i >= frames) calm -= lane[i - frames] <= least ? 1 : 0;
            if (i + 1 < frames || calm > spared) continue;
            std::fill_n(shaking.begin() + static_cast<std::ptrdiff_t>(i + 1 - frames), frames, true);
        }
    }
}

/// Straight lines between the keys of a slower rate alternate too: a corner, then none.
bool is_straight_between_keys(std::span<const Vec3d> steps) {
    std::size_t straight = 0;
    for (std::size_t i = 0; i + 3 < steps.size(); ++i) {
        const double around = std::max(glm::length(steps[i + 1] - steps[i]), glm::length(steps[i + 3] - steps[i + 2]));
        straight += glm::length(steps[i + 2] - steps[i + 1]) < 0.04 * around ? 1 : 0;
    }
    return 4 * straight + 3 > steps.size();
}

/// For each window of snaps, the deviation of the noise that would be as rough. Taking roots plays down a lone corner.
std::vector<double> roughness_of(std::span<const Vec3d> snaps) {
    constexpr double mean_root_of_noise = 0.82;
    std::vector<double> roots;
    std::vector<double> roughness;
    double sum = 0;
    for (const Vec3d& snap : snaps) {
        sum += roots.emplace_back(std::sqrt(glm::length(snap)));
        if (roots.size() < lone_frames) continue;
        const double mean = sum / (lone_frames * mean_root_of_noise);
        roughness.push_back(mean * mean / snap_of_noise);
        sum -= roots[roots.size() - lone_frames];
    }
    return roughness;
}

/// A short shake may not reverse often enough to be sure of. It is noise all the same if it is rough on most of its
/// frames, and far rougher than the rest of the body is then.
void mark_lone_shaking(std::span<const Vec3d> snaps, std::span<const double> reversal, std::span<const double> body,
                       double least, std::vector<bool>& shaking) {
    const std::vector<double> roughness = roughness_of(snaps);
    for (std::size_t from = 0; from < roughness.size(); ++from) {
        if (roughness[from] < std::max(2 * least, lone_contrast * body[from])) continue;
        const auto is_rough = [&](const Vec3d& snap) {
            return glm::length(snap) > 0.15 * snap_of_noise * roughness[from];
        };
        const auto reverses = [](double each) { return each > 0; };
        if (std::ranges::count_if(snaps.subspan(from, lone_frames), is_rough) >= lone_rough_frames &&
            std::ranges::count_if(reversal.subspan(from, lone_frames), reverses) >= lone_reversals)
            std::fill_n(shaking.begin() + static_cast<std::ptrdiff_t>(from), lone_frames, true);
    }
}

void bridge_lulls(std::vector<bool>& shaking) {
    for (std::size_t i = 0, last = 0; i < shaking.size(); ++i) {
        if (!shaking[i]) continue;
        if (last > 0 && i - last <= longest_lull)
            std::fill_n(shaking.begin() + static_cast<std::ptrdiff_t>(last), i - last, true);
        last = i;
    }
}

/// Of the snaps from `from` to `end`, a burst that stands out from a slight tremble all around it; or else all.
std::pair<std::size_t, std::size_t> worst_part(std::span<const Vec3d> snaps, std::size_t from, std::size_t end,
                                               double least) {
    if (end - from < 40) return {from, end};
    const std::vector<double> roughness = roughness_of(snaps.subspan(from, end - from));
    const double usual = quantile(roughness, 0.25);
    const auto peak = std::ranges::max_element(roughness);
    if (usual > 4 * least || *peak < 2.4 * usual) return {from, end};
    const auto is_calm = [&](double each) { return each < 0.55 * *peak; };
    const auto first = std::find_if(std::make_reverse_iterator(peak), roughness.rend(), is_calm).base();
    const auto last = std::find_if(peak, roughness.end(), is_calm);
    return {from + static_cast<std::size_t>(first - roughness.begin()),
            from + static_cast<std::size_t>(last - roughness.begin()) + lone_frames - 1};
}

/// A few large swings are a flourish, and a fast spin hides an uneven pace.
bool shows_as_noise(std::span<const Vec3d> steps, double size) {
    double path = 0;
    for (const Vec3d& step : steps) path += glm::length(step);
    return steps.size() >= (size > 3 ? 16 : 8) && size * static_cast<double>(steps.size()) >= 0.08 * path;
}

/// `body` is the roughness of the rest of the body on each frame, or empty.
void add_shaking(const JointCurve& curve, std::size_t stride, double least, std::span<const double> body,
                 std::vector<Fault>& faults) {
    const std::vector<Vec3d> steps = own_steps(curve, stride);
    const std::vector<Vec3d> snaps = snaps_of(steps);
    const std::array<std::vector<double>, 4> lanes = reversals(steps);
    std::vector<bool> shaking(snaps.size());
    for (const std::vector<double>& lane : lanes) mark_shaking(lane, least * least, shaking);
    if (!body.empty()) mark_lone_shaking(snaps, lanes[3], body, least, shaking);
    bridge_lulls(shaking);
    for (std::size_t from = 0, end = 0; from < shaking.size(); from = end + 1) {
        for (end = from; end < shaking.size() && shaking[end];) ++end;
        if (end == from || is_straight_between_keys(std::span(steps).subspan(from, end - from + 3))) continue;
        const auto [worst, after] = worst_part(snaps, from, end, least);
        const FrameSpan noisy = noisy_frames(snaps, worst, after);
        const double size = std::max(least, glm::length(noise_in(snaps_within(snaps, noisy))));
        if (!shows_as_noise(std::span(steps).subspan(noisy.from, noisy.to - noisy.from), size)) continue;
        const FrameSpan frames{noisy.from * stride, noisy.to * stride};
        const bool known = stride > 1 && std::ranges::any_of(faults, [&](const Fault& each) {
                               return each.frames.from <= frames.to && frames.from <= each.frames.to;
                           });
        if (!known) faults.push_back({&curve, frames, size});
    }
}

/// For each window, the roughness of the third roughest of the main joints. Empty if there are too few to compare.
std::vector<double> roughness_of_body(const Inspection& at) {
    std::vector<std::array<double, 4>> roughest;
    std::size_t joints = 0;
    for (const JointCurve& curve : at.motion.curves) {
        if (curve.turns.empty() || names_minor_joint(at.rig.joints[curve.entity].name)) continue;
        ++joints;
        const std::vector<double> roughness = roughness_of(snaps_of(curve.steps));
        roughest.resize(roughness.size());
        for (std::size_t i = 0; i < roughness.size(); ++i) {
            roughest[i][0] = roughness[i];
            if (roughest[i][0] > roughest[i][1]) std::ranges::sort(roughest[i]);
        }
    }
    std::vector<double> body;
    for (std::size_t i = 0; i < roughest.size() && joints >= 6; ++i) body.push_back(roughest[i][1]);
    return body;
}

/// What a curve has to stand out from. A posed foot is the roughest joint of a walk, but so is the other foot.
std::vector<double> roughness_around(const Inspection& at, const JointCurve& curve, std::vector<double> body) {
    const Joint& joint = at.rig.joints[curve.entity];
    if (body.empty() || names_minor_joint(joint.name)) return {};
    if (joint.twin == no_entity || at.motion.turning[joint.twin] == nullptr) return body;
    const std::vector<double> twin = roughness_of(snaps_of(at.motion.turning[joint.twin]->steps));
    const std::size_t near = 15 * at.motion.stride;
    for (std::size_t i = 0; i < body.size(); ++i) {
        for (std::size_t other = i - std::min(i, near); other < std::min(twin.size(), i + near);
             other += at.motion.stride)
            body[i] = std::max(body[i], twin[other]);
    }
    return body;
}

}  // namespace

std::vector<Fault> shaking_in(const JointCurve& curve, double least, std::span<const double> body) {
    std::vector<Fault> faults;
    for (const std::size_t stride : curve.strides)
        add_shaking(curve, stride, least, stride == 1 ? body : std::span<const double>(), faults);
    return faults;
}

void find_jitter(Inspection& at) {
    const std::vector<double> body = roughness_of_body(at);
    if (at.motion.frames() < shake_windows[0].frames + 4)
        at.problem = "it takes at least 14 frames of motion to tell noise";
    std::vector<Fault> faults;
    for (const JointCurve& curve : at.motion.curves) {
        // A shake that someone posed key by key is meant.
        if (curve.jumps || !curve.is_baked) continue;
        // A finger has to shake further than a spine does before it shows.
        const double least = at.limit * std::clamp(degrees_to_move(at, curve, 0.002), 1.0, 2.0);
        const std::vector<Fault> spans = shaking_in(curve, least, roughness_around(at, curve, body));
        if (spans.empty()) continue;
        faults.push_back(std::ranges::max(spans, {}, [](const Fault& each) {
            return each.size * std::sqrt(std::min(static_cast<double>(each.frames.to - each.frames.from), 40.0));
        }));
    }
    // Every raw capture trembles a little here and there. One note says so.
    const auto is_slight = [&](const Fault& fault) {
        const double bound = at.limit * (names_minor_joint(at.rig.joints[fault.curve->entity].name) ? 7 : 2.7);
        return at.motion.is_captured && fault.size < bound &&
               2 * (fault.frames.to - fault.frames.from) < at.motion.frames();
    };
    std::vector<Fault> slight;
    std::ranges::copy_if(faults, std::back_inserter(slight), is_slight);
    std::erase_if(faults, is_slight);
    faults = blame_once(at, std::move(faults));
    fold_tiny_joints(at, faults);
    if (!slight.empty()) {
        Fault& largest = faults.emplace_back(std::ranges::max(slight, {}, &Fault::size));
        largest.severity = Severity::note;
    }
    for (const Fault& fault : faults) {
        const JointCurve& curve = *fault.curve;
        Finding& finding = at.add_at(
            curve.entity, fault.frames.from, fault.size,
            fmt::format("{} shakes by about {} from {} to {}{}{}; smooth the curve, or export it with less compression",
                        at.name(curve.entity), at.amount(curve, fault.size), at.frame(fault.frames.from),
                        at.frame(fault.frames.to), and_others(at, fault.with), and_more(fault)),
            curve.track);
        finding.severity = fault.severity;
        finding.until = at.motion.times[fault.frames.to];
    }
}

}  // namespace animstep
