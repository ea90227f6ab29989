// The motion under the noise has a roughness of its own, which drifts between a few levels. Each frame is tried as the
// noise's first, and weighed by how well it explains the snaps around it, whatever those levels were.
#include <algorithm>
#include <animstep/lint/motion/noise_span.hpp>
#include <cmath>
#include <glm/geometric.hpp>
#include <utility>

namespace animstep {
namespace {

/// The motion's own snaps, as shares of the noise's.
constexpr std::array<double, 6> roughness_levels{0.01, 0.03, 0.09, 0.27, 0.8, 2.4};

/// How much of the noise's variance the first snaps that reach into it have: 1, 17 and 53 of 70.
constexpr std::array<double, 4> noise_ramp{1 / 70.0, 17 / 70.0, 53 / 70.0, 1};

constexpr std::size_t search_frames = 16;  // on each side of where the noise was first seen

/// How likely these snaps are, each in deviations of the noise's, if the noise reaches them from number `first`.
double likelihood(std::span<const double> snaps, std::ptrdiff_t first) {
    // The chances, on each frame, that the roughness moves to a neighbouring level, and to any.
    constexpr double drift = 0.03;
    constexpr double leap = 0.003;
    // Student's t with five degrees of freedom, which forgives a corner and needs no logarithm.
    const auto density = [](double value, double variance) {
        const double tail = 1 + value * value / (5 * variance);
        return 1 / (tail * tail * tail * std::sqrt(variance));
    };
    constexpr std::size_t levels = roughness_levels.size();
    std::array<double, levels> chances{1, 1, 1, 1, 0.3, 0.1};
    double all = 0;
    for (std::ptrdiff_t i = 0; i < std::ssize(snaps); ++i) {
        const double noise = i < first ? 0 : noise_ramp[std::min(i - first, std::ssize(noise_ramp) - 1)];
        const std::array<double, levels> before = chances;
        const double any = std::exchange(all, 0);
        for (std::size_t level = 0; level < levels; ++level) {
            const double own = roughness_levels[level] * roughness_levels[level];
            const double beside = before[level == 0 ? 0 : level - 1] + before[std::min(level + 1, levels - 1)];
            // Neighbouring snaps share their frames, so each counts for half.
            all += chances[level] = (before[level] * (1 - 2 * drift) + beside * drift + any * leap) *
                                    std::sqrt(density(snaps[i], own + noise) / density(snaps[i], 1));
        }
    }
    return all;
}

/// The first noisy frame. The snaps from `from` to `end` are known to hold noise.
std::size_t first_noisy_frame(std::span<const Vec3d> snaps, std::size_t from, std::size_t end) {
    // The ends of what was seen may be quiet.
    const std::size_t margin = std::min<std::size_t>((end - from) / 5, 8);
    const Vec3d noise =
        snap_of_noise * noise_in(snaps.subspan(from + margin, std::min(end - from - 2 * margin, 2 * search_frames)));
    const std::size_t start = from - std::min(from, search_frames + 6);
    const std::size_t stop = std::min(from + search_frames + 8, end - margin);
    // For each frame that could be the first.
    std::vector<double> weights(stop - start + 1, 1);
    for (int axis = 0; axis < 3; ++axis) {
        if (!(noise[axis] > 0.15 * glm::length(noise))) continue;
        std::vector<double> lane;
        for (std::size_t i = start; i < stop; ++i)
            lane.push_back(std::min(std::abs(snaps[i][axis]) / noise[axis], 30.0));
        std::vector<double> each;
        for (std::ptrdiff_t frame = 0; frame < std::ssize(weights); ++frame)
            each.push_back(likelihood(lane, frame - 4));
        const double most = std::ranges::max(each);
        for (std::size_t frame = 0; frame < weights.size(); ++frame) weights[frame] *= each[frame] / most;
    }
    // Noise that was there from the start is the commonest kind.
    if (start == 0) weights[0] *= 2;
    std::size_t best = 0;
    double most = 0;
    for (std::size_t frame = 0; frame < weights.size(); ++frame) {
        double near = 0.2 * weights[frame];
        for (std::size_t i = frame - std::min<std::size_t>(frame, 2); i < std::min(weights.size(), frame + 3); ++i)
            near += weights[i];
        if (near > most) best = frame;
        most = std::max(most, near);
    }
    return start + best;
}

}  // namespace

std::vector<Vec3d> snaps_of(std::span<const Vec3d> steps) {
    std::vector<Vec3d> snaps;
    snaps.reserve(steps.size());
    for (std::size_t i = 0; i + 3 < steps.size(); ++i)
        snaps.push_back(steps[i + 3] - 3.0 * steps[i + 2] + 3.0 * steps[i + 1] - steps[i]);
    return snaps;
}

Vec3d noise_in(std::span<const Vec3d> snaps) {
    Vec3d noise(0);
    std::vector<double> sizes(snaps.size());
    for (int axis = 0; axis < 3; ++axis) {
        std::ranges::transform(snaps, sizes.begin(), [&](const Vec3d& snap) { return std::abs(snap[axis]); });
        const double largest = 3 * quantile(sizes, 0.5);
        for (const double size : sizes) noise[axis] += std::min(size, largest) * std::min(size, largest);
        noise[axis] = std::sqrt(noise[axis] / static_cast<double>(snaps.size())) / snap_of_noise;
    }
    return noise;
}

std::span<const Vec3d> snaps_within(std::span<const Vec3d> snaps, FrameSpan frames) {
    const auto centred = [&](std::size_t frame) { return std::clamp<std::size_t>(frame, 2, snaps.size() + 1) - 2; };
    return snaps.subspan(centred(frames.from), centred(frames.to) - centred(frames.from) + 1);
}

FrameSpan noisy_frames(std::span<const Vec3d> snaps, std::size_t from, std::size_t end) {
    const std::size_t first = first_noisy_frame(snaps, from, end);
    const std::size_t after = std::min(snaps.size(), end + 2 * search_frames);
    const std::size_t before = std::max(from, end - std::min(end, 3 * search_frames));
    std::vector<Vec3d> backwards(snaps.begin() + static_cast<std::ptrdiff_t>(before),
                                 snaps.begin() + static_cast<std::ptrdiff_t>(after));
    std::ranges::reverse(backwards);
    return {first, std::max(first + 1, after + 3 - first_noisy_frame(backwards, after - end, after - before))};
}

}  // namespace animstep
