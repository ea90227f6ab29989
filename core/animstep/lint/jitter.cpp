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

/// For each frame, how hard the jerk reverses: along each of the joint's own axes, and then along all three.
std::array<std::vector<double>, 4> reversals(const Course& course, std::size_t stride) {
    std::vector<Vec3d> steps;
    steps.reserve(course.steps.size() / stride);
    for (std::size_t frame = 0; frame + stride <= course.steps.size(); frame += stride) {
        const Vec3d step = stride == 1 ? course.steps[frame] : course.change(frame, frame + stride);
        steps.push_back(course.turns.empty() ? step : glm::conjugate(glm::dquat(course.turns[frame])) * step);
    }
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

void add_shaking(const Course& course, std::size_t stride, double least, std::vector<Fault>& faults) {
    const std::array<std::vector<double>, 4> lanes = reversals(course, stride);
    std::vector<bool> shaking(lanes[3].size());
    for (const std::vector<double>& lane : lanes) mark_shaking(lane, least * least, shaking);
    for (std::size_t from = 0, end = 0; from < shaking.size(); from = end + 1) {
        for (end = from; end < shaking.size() && shaking[end];) ++end;
        if (end == from) continue;
        const auto all = std::span(lanes[3]).subspan(from, end - from);
        const double usual = std::max(least * least, quantile({all.begin(), all.end()}, 0.55));
        // A window takes in a few calm frames at each end, and a difference spreads a frame over its neighbours.
        std::size_t first = from;
        std::size_t last = end - 1;
        while (first < last && lanes[3][first] < 0.1 * usual) ++first;
        while (last > first && lanes[3][last] < 0.1 * usual) --last;
        const FrameSpan frames{first == 0 ? 0 : (first + 3) * stride,
                               std::min((std::max(last, first + 2) + 2) * stride, course.steps.size())};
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
    for (const Fault& fault : blame_once(at, std::move(faults))) {
        const Course& course = *fault.course;
        at.add_at(
            course.entity, fault.frames.from, fault.size,
            fmt::format("{} shakes by about {} from {} to {}{}; smooth the curve, or export it with less compression",
                        at.name(course.entity), at.amount(course, fault.size), at.frame(fault.frames.from),
                        at.frame(fault.frames.to), and_others(at, fault.with)),
            course.track);
    }
}

}  // namespace animstep
