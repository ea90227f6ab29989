// Noise makes a joint's jerk change sign on nearly every frame. Posed motion does that only around a key.
#include <algorithm>
#include <animstep/lint/checks.hpp>
#include <animstep/lint/jitter.hpp>

namespace animstep {
namespace {

/// A stretch shakes if all but `spared` of its frames reverse. A longer one can spare a larger share.
struct ShakeWindow {
    std::size_t frames;
    std::size_t spared;
};
constexpr std::array<ShakeWindow, 4> shake_windows{{{10, 0}, {12, 2}, {16, 4}, {28, 9}}};

/// For white noise of deviation 1, minus the product of neighbouring third differences averages this.
constexpr double reversal_of_noise = 15;

/// Along the joint's own axes, in which a hinge moves along one.
std::vector<Vec3d> own_steps(const Course& course, std::size_t stride) {
    std::vector<Vec3d> steps;
    steps.reserve(course.steps.size() / stride);
    for (std::size_t frame = 0; frame + stride <= course.steps.size(); frame += stride) {
        const Vec3d step = stride == 1 ? course.steps[frame] : course.change(frame, frame + stride);
        steps.push_back(course.turns.empty() ? step : glm::conjugate(glm::dquat(course.turns[frame])) * step);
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

/// The run of fourth differences that is most like those from `from` to `end`, as the frames that cause it.
FrameSpan noisy_frames(std::span<const Vec3d> steps, std::size_t from, std::size_t end) {
    const auto snap = [&](std::size_t i) {
        return glm::abs(steps[i] - 3.0 * steps[i + 1] + 3.0 * steps[i + 2] - steps[i + 3]);
    };
    Vec3d usual(0);
    std::vector<double> sizes(end - from);
    for (int axis = 0; axis < 3; ++axis) {
        for (std::size_t i = from; i < end; ++i) sizes[i - from] = snap(i)[axis];
        usual[axis] = quantile(sizes, 0.35);
    }
    const double largest = std::max({usual.x, usual.y, usual.z});
    // A key's corner is large as well, so a large value says less for noise than a small one says against it.
    const auto likeness = [&](std::size_t i) {
        double sum = 0;
        for (int axis = 0; axis < 3; ++axis) {
            const double share = snap(i)[axis] / usual[axis];
            if (usual[axis] > 0.15 * largest)
                sum += share < 0.02 ? -2.5 : share < 0.07 ? -1.5 : share < 0.2 ? -0.7 : share < 8 ? 0.6 : 0;
        }
        return sum;
    };
    const std::size_t count = steps.size() - 3;
    FrameSpan best{(from + end) / 2, (from + end) / 2};
    double sum = 0;
    double most = 0;
    for (std::size_t i = best.from; i-- > from - std::min<std::size_t>(from, 6);) {
        if (sum += likeness(i); sum > most) best.from = i;
        most = std::max(most, sum);
    }
    sum = most = 0;
    for (std::size_t i = best.to; i < std::min(count, end + 6); ++i) {
        if (sum += likeness(i); sum > most) best.to = i;
        most = std::max(most, sum);
    }
    return {best.from == 0 ? 1 : best.from + 3,
            best.to + 1 == count ? steps.size() : std::max(best.to + 1, best.from + 3)};
}

void add_shaking(const Course& course, std::size_t stride, double least, std::vector<Fault>& faults) {
    const std::vector<Vec3d> steps = own_steps(course, stride);
    const std::array<std::vector<double>, 4> lanes = reversals(steps);
    std::vector<bool> shaking(lanes[3].size());
    for (const std::vector<double>& lane : lanes) mark_shaking(lane, least * least, shaking);
    for (std::size_t from = 0, end = 0; from < shaking.size(); from = end + 1) {
        for (end = from; end < shaking.size() && shaking[end];) ++end;
        if (end == from) continue;
        const auto all = std::span(lanes[3]).subspan(from, end - from);
        const double usual = std::max(least * least, quantile({all.begin(), all.end()}, 0.55));
        if (is_straight_between_keys(std::span(steps).subspan(from, end - from + 3))) continue;
        const FrameSpan noisy = noisy_frames(steps, from, end);
        // A few large swings are a flourish.
        if (end - from < 16 && usual > 9) continue;
        const FrameSpan frames{noisy.from * stride, noisy.to * stride};
        const bool known = stride > 1 && std::ranges::any_of(faults, [&](const Fault& each) {
                               return each.frames.from <= frames.to && frames.from <= each.frames.to;
                           });
        if (!known) faults.push_back({&course, frames, std::sqrt(usual)});
    }
}

}  // namespace

std::vector<Fault> shaking_in(const Course& course, double least) {
    std::vector<Fault> faults;
    for (const std::size_t stride : course.strides) add_shaking(course, stride, least, faults);
    return faults;
}

void find_jitter(Inspection& at) {
    if (at.motion.frames() < shake_windows[0].frames + 4)
        at.problem = "it takes at least 14 frames of motion to tell noise";
    std::vector<Fault> faults;
    for (const Course& course : at.motion.courses) {
        // A shake that someone posed key by key is meant.
        if (course.jumps || !course.is_baked) continue;
        // A finger has to shake further than a spine does before it shows.
        const double least = at.limit * std::clamp(degrees_to_move(at, course, 0.002), 1.0, 2.0);
        const std::vector<Fault> spans = shaking_in(course, least);
        if (spans.empty()) continue;
        faults.push_back(std::ranges::max(spans, {}, [](const Fault& each) {
            return each.size * std::sqrt(static_cast<double>(each.frames.to - each.frames.from));
        }));
    }
    // Every raw capture trembles a little here and there. One note says so.
    const auto is_slight = [&](const Fault& fault) {
        const double bound = at.limit * (names_minor_joint(at.rig.joints[fault.course->entity].name) ? 7 : 2.7);
        return at.motion.is_captured && fault.size < bound &&
               2 * (fault.frames.to - fault.frames.from) < at.motion.frames();
    };
    std::vector<Fault> slight;
    std::ranges::copy_if(faults, std::back_inserter(slight), is_slight);
    std::erase_if(faults, is_slight);
    faults = blame_once(at, std::move(faults));
    if (!slight.empty()) {
        Fault& largest = faults.emplace_back(std::ranges::max(slight, {}, &Fault::size));
        largest.severity = Severity::note;
    }
    for (const Fault& fault : faults) {
        const Course& course = *fault.course;
        at.add_at(
              course.entity, fault.frames.from, fault.size,
              fmt::format("{} shakes by about {} from {} to {}{}; smooth the curve, or export it with less compression",
                          at.name(course.entity), at.amount(course, fault.size), at.frame(fault.frames.from),
                          at.frame(fault.frames.to), and_others(at, fault.with)),
              course.track)
            .severity = fault.severity;
    }
}

}  // namespace animstep
