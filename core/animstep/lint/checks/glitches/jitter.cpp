// A joint that trembles. Noise reverses its acceleration on most frames, which no smooth motion does however fast it
// is, and goes on doing so, which the corners between keys don't.
#include <animstep/lint/checks/inspection.hpp>

namespace animstep {
namespace {

/// The lower quartile of the third differences of noise whose deviation is 1, between that of one axis and of three.
constexpr double jerk_of_noise = 2.85;

std::vector<Vec3d> differences_of(std::span<const Vec3d> values) {
    std::vector<Vec3d> differences;
    differences.reserve(values.size());
    for (std::size_t i = 1; i < values.size(); ++i) differences.push_back(values[i] - values[i - 1]);
    return differences;
}

/// From -1 to 1: how like each value is to the one `lag` later.
double correlation_in(std::span<const Vec3d> values, std::size_t lag) {
    double products = 0;
    double squares = 0;
    for (std::size_t i = lag; i < values.size(); ++i) {
        products += glm::dot(values[i], values[i - lag]);
        squares += (glm::dot(values[i], values[i]) + glm::dot(values[i - lag], values[i - lag])) / 2;
    }
    return squares > 0 ? products / squares : 0;
}

double length_at(std::span<const Vec3d> values, double share) {
    std::vector<double> lengths;
    lengths.reserve(values.size());
    for (const Vec3d& value : values) lengths.push_back(glm::length(value));
    return quantile(std::move(lengths), share);
}

bool keeps_reversing(std::span<const Vec3d> values) {
    std::size_t reversals = 0;
    for (std::size_t i = 1; i < values.size(); ++i) reversals += glm::dot(values[i], values[i - 1]) < 0 ? 1 : 0;
    return static_cast<double>(reversals) > threshold::noise_reversals * static_cast<double>(values.size() - 1);
}

/// The deviation of the noise in a stretch; 0 if it is not noise. A few pops or sharp keys in it don't count.
double noise_in(std::span<const Vec3d> accelerations, std::span<const Vec3d> jerks) {
    if (!keeps_reversing(accelerations) || !keeps_reversing(jerks)) return 0;
    // Straight lines between every other key leave half of the accelerations at 0.
    return std::min(length_at(jerks, 0.25) / jerk_of_noise, length_at(accelerations, 0.35));
}

/// Whether the same accelerations come round again, as a wing's do. Noise never repeats, but a solver that can't
/// decide between two poses does so on every other frame.
bool has_period(std::span<const Vec3d> accelerations, double deviation) {
    constexpr double repeats = 0.9;
    if (deviation < threshold::beat && correlation_in(accelerations, 2) > repeats) return false;
    for (std::size_t lag = 2; 2 * lag <= accelerations.size() && lag <= 2 * threshold::noise_frames; ++lag) {
        if (correlation_in(accelerations, lag) > repeats) return true;
    }
    return false;
}

/// The curve's worst run of noisy windows, at one spacing.
Fault worst_noise(const Inspection& at, const JointCurve& curve, std::size_t stride) {
    const std::vector<Vec3d> steps = stride == 1 ? curve.steps : curve.steps_by(stride);
    const std::vector<Vec3d> accelerations = differences_of(steps);
    const std::vector<Vec3d> jerks = differences_of(accelerations);
    const std::size_t window = std::clamp(jerks.size(), 2 * threshold::noise_frames / 3, threshold::noise_frames);
    Fault worst{&curve};
    Fault run{&curve};
    const auto close_run = [&] {
        const auto [from, to] = run.frames;
        if (run.visibility > worst.visibility &&
            !has_period(std::span(accelerations).subspan(from, to - from), run.size))
            worst = run;
        run = {&curve};
    };
    for (std::size_t first = 0; first + window <= jerks.size(); ++first) {
        if (run.visibility > 0 && first > run.frames.to) close_run();
        const double deviation =
            noise_in(std::span(accelerations).subspan(first, window + 1), std::span(jerks).subspan(first, window));
        if (deviation <= at.limit || at.visibility(deviation * curve.lever, 0, threshold::seen_noise) < 1) continue;
        const auto paces = std::span(at.motion.paces[curve.entity]).subspan(first * stride, window * stride);
        // Over two frames, since noise adds to each step and mostly cancels in the next.
        std::vector<Vec3d> strides(window);
        for (std::size_t i = 0; i < window; ++i) strides[i] = (steps[first + i] + steps[first + i + 1]) / 2.0;
        const double speed = length_at(strides, 0.5);
        const double pace = quantile({paces.begin(), paces.end()}, 0.5);
        const double hides =
            threshold::noise_hidden_by_step * speed * std::max(1.0, speed / threshold::blurring_step) * curve.lever +
            threshold::noise_hidden_by_pace * pace * std::max(1.0, pace / threshold::blurring_pace);
        const double visibility = at.visibility(deviation * curve.lever, hides, threshold::seen_noise);
        if (visibility < 1) continue;
        run = {&curve,
               {run.visibility > 0 ? run.frames.from : first, first + window},
               visibility > run.visibility ? deviation : run.size,
               std::max(run.visibility, visibility)};
    }
    close_run();
    // A window reaches past the noise at both ends.
    auto& [from, to] = worst.frames;
    const auto is_quiet = [&](std::size_t jerk) { return glm::length(jerks[jerk]) < worst.size * jerk_of_noise / 2; };
    while (from + 2 < to && is_quiet(from)) ++from;
    while (from + 2 < to && is_quiet(to - 1)) --to;
    worst.frames = {from == 0 ? 0 : (from + 2) * stride, to * stride};
    return worst;
}

}  // namespace

void find_jitter(Inspection& at) {
    std::vector<Fault> faults;
    for (const JointCurve& curve : at.motion.curves) {
        if (!curve.is_baked || curve.jumps || at.visibility(curve.range * curve.lever, 0, threshold::seen_noise) < 1)
            continue;
        Fault worst;
        for (const std::size_t stride : at.motion.strides())
            worst = std::ranges::max(worst, worst_noise(at, curve, stride), {}, &Fault::visibility);
        if (worst.visibility >= 1) faults.push_back(std::move(worst));
    }
    for (const Fault& fault : blame_once(at, std::move(faults))) {
        Finding& finding = at.add_fault(
            fault, fmt::format("{} shakes by about {} from {} to {}{}; filter the curve, or compress it less",
                               at.name(fault.curve->entity), at.amount(*fault.curve, fault.size),
                               at.frame(fault.frames.from), at.frame(fault.frames.to), and_others(at, fault.with)));
        finding.until = at.motion.times[fault.frames.to];
        if (at.motion.is_from_editor && !at.motion.is_figure) excuse("cameras and menus are keyed to shake", finding);
    }
}

}  // namespace animstep
